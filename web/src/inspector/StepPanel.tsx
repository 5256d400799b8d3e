import { ArrowLeft, ArrowRight, FileOutput, Plus, Repeat, Trash2, X } from "lucide-react";
import type { ReactElement } from "react";
import { DraftEditor } from "../editor/DraftEditor";
import { ExpressionField } from "../editor/ExpressionField";
import type { Loop, Step, View } from "../protocol";
import { chooseTarget } from "../start/endpointDialogs";
import { act, perform } from "../state/edits";
import { labelOf, type Model } from "../state/model";
import { select } from "../state/store";
import { joinKinds } from "../steps/kinds";
import { isMovable, moveStep, openStep, stepChoices } from "../steps/stepActions";
import { Button, IconButton } from "../ui/Button";
import { Check, Labelled, Select, TextField } from "../ui/fields";
import { Mover } from "../ui/Mover";
import { openMenu } from "../ui/overlays";
import { Comment, Panel, Problems } from "./parts";

export function StepPanel({ view, step, loop }: { view: View; step: Step; loop?: Loop }): ReactElement {
  const { id, inputs = [] } = step;
  const actions = (
    <>
      {isMovable(step) && <IconButton icon={ArrowLeft} label="Move earlier" onClick={() => void moveStep(id, -1)} />}
      {isMovable(step) && <IconButton icon={ArrowRight} label="Move later" onClick={() => void moveStep(id, 1)} />}
      <IconButton icon={Trash2} label="Delete step" onClick={() => void act({ do: "delete", ids: [id] })} />
    </>
  );
  return (
    <Panel kind="Step" title={step.label ?? step.title} actions={actions}>
      <Problems problems={step.problems} />
      {loop && (
        <Button icon={Repeat} onClick={() => select(loop.id)}>
          In the loop over each {loop.variable}
        </Button>
      )}
      {step.join && (
        <Labelled label="Kind of join">
          <Select
            label="Kind of join"
            value={step.join}
            options={joinKinds}
            onPick={(join) => act({ do: "setJoin", id, join })}
          />
        </Labelled>
      )}
      {inputs.length > 1 && (
        <Labelled label="Appended in this order">
          <ul className="cards">
            {inputs.map((name, index) => (
              <li key={index}>
                <span className="clip grow">{name}</span>
                <Mover
                  what={name}
                  index={index}
                  count={inputs.length}
                  onMove={(by) => act({ do: "moveUnionInput", id, index, by })}
                />
                <IconButton
                  icon={X}
                  label={`Remove ${name}`}
                  onClick={() => void act({ do: "removeUnionInput", id, index })}
                />
              </li>
            ))}
          </ul>
        </Labelled>
      )}
      {step.kind === "into" && (
        <Button icon={FileOutput} onClick={chooseTarget}>
          Choose another target
        </Button>
      )}
      {step.slots.map((slot) => (
        <Labelled key={slot.id} label={slot.name}>
          <ExpressionField label={`Expression of ${slot.name}`} view={view} id={slot.id} value={slot.text} />
          {slot.descending !== undefined && (
            <Check
              label="Largest first"
              checked={slot.descending}
              onToggle={(descending) => act({ do: "setDescending", id: slot.id, descending })}
            />
          )}
        </Labelled>
      ))}
      <Labelled label="As text">
        <DraftEditor label="Step as text" value={step.text} onCommit={(text) => perform({ do: "setStep", id, text })} />
      </Labelled>
      {isMovable(step) && (
        <Labelled label="Name">
          <TextField
            label="Step name"
            placeholder="Shown in reports"
            value={step.label ?? ""}
            onCommit={(label) => act({ do: "labelStep", id, label })}
          />
        </Labelled>
      )}
      <Comment id={id} value={step.comment} />
    </Panel>
  );
}

export function LoopPanel({ model, loop }: { model: Model; loop: Loop }): ReactElement {
  const from = model.linkTo.get(loop.field)?.from;
  const remove = (
    <IconButton icon={Trash2} label="Delete loop" onClick={() => void act({ do: "delete", ids: [loop.id] })} />
  );
  const [filter, sort, group, ...others] = stepChoices({ loop: loop.id });
  return (
    <Panel kind="Loop" title={labelOf(model, loop.field)} actions={remove}>
      <p className="muted">
        Makes an item for each <b>{loop.variable}</b>
        {from && ` of ${labelOf(model, from)}`}.
      </p>
      <ul className="cards">
        {loop.steps.map((step) => (
          <li key={step.id}>
            <button className="text-link clip grow code" onClick={() => void openStep(step)}>
              {step.kind === "map" ? step.title : step.text}
            </button>
          </li>
        ))}
      </ul>
      <div className="row wrapping">
        {[filter, sort, group].map(
          (choice) =>
            choice && (
              <Button key={choice.label} icon={choice.icon} onClick={choice.run}>
                {choice.label}
              </Button>
            ),
        )}
        <Button icon={Plus} onClick={(event) => openMenu(event, others)}>
          More
        </Button>
      </div>
    </Panel>
  );
}
