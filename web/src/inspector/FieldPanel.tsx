import { Ellipsis, Link2, Plus, Repeat } from "lucide-react";
import type { ReactElement } from "react";
import { ExpressionField } from "../editor/ExpressionField";
import { chooseSource } from "../mapper/gestures";
import { addField, fieldMenu } from "../mapper/shapes";
import { ValueText } from "../mapper/ValueText";
import { act } from "../state/edits";
import type { FieldThing, Model } from "../state/model";
import { select, useStore } from "../state/store";
import { Button, IconButton } from "../ui/Button";
import { Labelled, TextField } from "../ui/fields";
import { Notice } from "../ui/Notice";
import { openMenu } from "../ui/overlays";
import { Comment, Panel, Problems } from "./parts";

export function FieldPanel({ model, thing }: { model: Model; thing: FieldThing }): ReactElement {
  const { field, kind } = thing;
  const { id } = field;
  const value = useStore((state) => state.preview?.values[id]);
  const fixed = !thing.parent?.field.editable;
  const loop = model.loopOf.get(id);
  const menu = (
    <IconButton icon={Ellipsis} label="Field actions" onClick={(event) => openMenu(event, fieldMenu(model, thing))} />
  );
  return (
    <Panel kind={kind === "source" ? "Source" : "Target"} title={thing.label} actions={menu}>
      {field.missing && (
        <Notice tone="error">
          This field is linked, but the shape no longer has it. Link another field in its place, or delete the link.
        </Notice>
      )}
      <Problems problems={field.problems} />
      {loop && (
        <Button icon={Repeat} onClick={() => select(loop.id)}>
          Filter, sort or group the loop
        </Button>
      )}
      {kind === "target" &&
        (field.shape === "value" || thing.children.length === 0 || model.linkTo.get(id)?.kind === "value") && (
          <Labelled label="Expression">
            <div className="row top-aligned">
              <ExpressionField label="Expression" view={model.canvas.view} id={id} value={field.text ?? ""} />
              <IconButton icon={Link2} label="Link from…" onClick={() => chooseSource(id)} />
            </div>
          </Labelled>
        )}
      {value !== undefined && (
        <Labelled label="Value">
          <div className="sample-value">
            <ValueText value={value} />
          </div>
        </Labelled>
      )}
      <Labelled label="Name">
        <TextField
          label="Field name"
          value={field.name}
          disabled={fixed}
          onCommit={(name) => act({ do: "renameField", id, name })}
        />
      </Labelled>
      <Labelled label={field.required ? "Type · required" : "Type"}>
        <TextField
          label="Field type"
          className="code"
          value={field.type}
          disabled={fixed}
          onCommit={(type) => act({ do: "setFieldType", id, type })}
        />
      </Labelled>
      {field.editable && (
        <Button icon={Plus} onClick={() => addField(thing)}>
          Add a field
        </Button>
      )}
      {kind === "target" && field.text && thing.parent && <Comment id={id} value={field.comment} />}
    </Panel>
  );
}
