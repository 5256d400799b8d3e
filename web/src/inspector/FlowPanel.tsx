import { Plus, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import type { Canvas } from "../protocol";
import { chooseInput } from "../start/endpointDialogs";
import { act } from "../state/edits";
import { previewWith, withEntry } from "../state/preview";
import { useStore } from "../state/store";
import { moveStep, openStep } from "../steps/stepActions";
import { Button, IconButton } from "../ui/Button";
import { Labelled, TextField } from "../ui/fields";
import { Mover } from "../ui/Mover";
import { Comment, Panel } from "./parts";

export function FlowPanel({ canvas: { view, comment, steps } }: { canvas: Canvas }): ReactElement {
  const declared = useStore((state) => state.document?.params) ?? [];
  const params = useStore((state) => state.params);
  const inputs = steps.filter(({ kind }, index) => kind === "join" || index === 0);
  const remove = (
    <IconButton icon={Trash2} label={`Delete this ${view.kind}`} onClick={() => void act({ do: "deleteView" })} />
  );
  return (
    <Panel kind={view.kind === "sync" ? "Sync" : "Flow"} title={view.name} actions={remove}>
      <Labelled label="Name">
        <TextField label="Name" value={view.name} onCommit={(name) => act({ do: "renameView", name })} />
      </Labelled>
      <Comment value={comment} />
      <Labelled label="Inputs">
        <ul className="cards">
          {inputs.map((step, index) => {
            const name = step.inputs?.join(" + ") ?? step.text;
            const moveTo = (other?: (typeof steps)[number]): unknown =>
              other && moveStep(step.id, steps.indexOf(other) - steps.indexOf(step));
            return (
              <li key={step.id}>
                <button className="text-link clip grow" onClick={() => void openStep(step)}>
                  <span className="muted">{step.title}</span> {name}
                </button>
                {inputs.length > 1 && (
                  <Mover
                    what={name}
                    index={index}
                    count={inputs.length}
                    onMove={(by) =>
                      index === 0 && inputs[1]
                        ? moveStep(inputs[1].id, -steps.indexOf(inputs[1]))
                        : moveTo(inputs[index + by])
                    }
                  />
                )}
              </li>
            );
          })}
        </ul>
        <Button icon={Plus} onClick={chooseInput}>
          Merge another input
        </Button>
      </Labelled>
      {declared.map(({ name, type, default: preset }) => (
        <Labelled key={name} label={`Parameter ${name} · ${type}`}>
          <TextField
            label={`Parameter ${name}`}
            className="code"
            placeholder={preset ?? "Needs a value"}
            value={params[name] ?? ""}
            onCommit={(text) => previewWith({ params: withEntry(params, name, text || null) })}
          />
        </Labelled>
      ))}
    </Panel>
  );
}
