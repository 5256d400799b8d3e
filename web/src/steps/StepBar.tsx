import { ChevronRight, FileOutput, ListChecks, Merge, Plus } from "lucide-react";
import { Fragment, useState, type ReactElement } from "react";
import type { Step } from "../protocol";
import { chooseInput, chooseTarget } from "../start/endpointDialogs";
import type { Model } from "../state/model";
import { openView } from "../state/session";
import { useStore } from "../state/store";
import { Button } from "../ui/Button";
import { moveFocus } from "../ui/focus";
import { openMenu } from "../ui/overlays";
import { stepIcons } from "./kinds";
import { isMovable, moveStep, openStep, stepChoices, stepMenu } from "./stepActions";

function summaryOf(step: Step): string {
  if (step.kind === "map") return "";
  if (step.inputs?.length) return step.inputs.join(" + ");
  return step.name ?? (step.text.startsWith(step.title) ? step.text.slice(step.title.length).trim() : "");
}

/** The steps of a flow or sync, in order. */
export function StepBar({ model: { canvas } }: { model: Model }): ReactElement {
  const { steps, view } = canvas;
  const selection = useStore((state) => state.selection);
  const [dragged, setDragged] = useState<Step | null>(null);
  const after = steps.find((step) => isMovable(step) && (selection.includes(step.id) || step.id === view.step))?.id;
  return (
    <div className="step-bar">
      <div
        className="steps"
        role="toolbar"
        aria-label="Steps"
        onKeyDown={(event) => !event.shiftKey && moveFocus(event, ".step", ["ArrowLeft", "ArrowRight"])}
      >
        {steps.map((step, index) => {
          const Icon = stepIcons[step.kind];
          const summary = step.label ?? summaryOf(step);
          const shown = view.step ? step.id === view.step : step.kind === "map";
          return (
            <Fragment key={step.id}>
              {index > 0 && <ChevronRight size={11} className="muted" />}
              <button
                className={`step ${step.problems?.length ? "broken" : ""} ${selection.includes(step.id) ? "selected" : ""}`}
                aria-current={shown}
                aria-label={`${step.title} ${summary}`.trim()}
                title={step.problems?.[0]?.message ?? step.text.slice(0, 400)}
                draggable={isMovable(step)}
                onDragStart={() => setDragged(step)}
                onDragEnd={() => setDragged(null)}
                onDragOver={(event) => dragged && isMovable(step) && event.preventDefault()}
                onDrop={() => dragged && dragged !== step && void moveStep(dragged.id, index - steps.indexOf(dragged))}
                onClick={() => void openStep(step)}
                onContextMenu={(event) => openMenu(event, stepMenu(step))}
                onKeyDown={({ key, shiftKey }) =>
                  shiftKey &&
                  (key === "ArrowLeft" || key === "ArrowRight") &&
                  void moveStep(step.id, key === "ArrowLeft" ? -1 : 1)
                }
              >
                <Icon size={13} />
                <b>{step.title}</b>
                {summary && <span className="clip">{summary}</span>}
              </button>
            </Fragment>
          );
        })}
        {view.kind === "sync" && (
          <>
            <ChevronRight size={11} className="muted" />
            <button
              className="step"
              aria-current={!view.step}
              onClick={() => void openView({ ...view, step: undefined })}
            >
              <ListChecks size={13} />
              <b>rules</b>
            </button>
          </>
        )}
        {view.kind === "flow" && view.step && !steps.some(({ kind }) => kind === "map") && (
          <button className="step absent" onClick={() => void openView({ ...view, step: undefined })}>
            Map the fields
          </button>
        )}
        {!steps.some(({ kind }) => kind === "into") && (
          <button className="step absent" onClick={chooseTarget}>
            <FileOutput size={13} /> Choose a target
          </button>
        )}
      </div>
      <Button
        icon={Plus}
        tone="quiet"
        aria-label="Add a step"
        onClick={(event) =>
          openMenu(event, [
            { label: "Merge another input…", icon: Merge, hint: "join", run: chooseInput },
            ...stepChoices({ after }),
          ])
        }
      >
        Step
      </Button>
    </div>
  );
}
