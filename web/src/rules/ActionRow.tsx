import { ArrowDown, ArrowUp, Ellipsis, Trash2 } from "lucide-react";
import { useState, type ReactElement } from "react";
import { ExpressionField } from "../editor/ExpressionField";
import { Problems } from "../inspector/parts";
import type { Action, Rule, Value } from "../protocol";
import { act, perform } from "../state/edits";
import { withDescendants, type Model } from "../state/model";
import { reporting } from "../state/session";
import { getState } from "../state/store";
import { IconButton } from "../ui/Button";
import { Select, TextField } from "../ui/fields";
import { openMenu } from "../ui/overlays";

type Mapping = Extract<Action, { value: Value }>;
type Alternate = Mapping["alternate"];

const valueKinds = [
  { value: "attribute", label: "Attribute" },
  { value: "constant", label: "Constant" },
  { value: "expression", label: "Function" },
] as const;

const alternateKinds = [
  { value: "none", label: "Leave as is" },
  { value: "clear", label: "Clear" },
  ...valueKinds,
] as const;

const guards = [
  { value: "none", label: "Always" },
  { value: "null", label: "Unless null" },
  { value: "empty", label: "Unless empty" },
  { value: "blank", label: "Unless blank" },
  { value: "when", label: "Only when…" },
] as const;

export const verdicts = {
  abort: "Nothing at all happens to this entry.",
  stop: "Keep what was done so far, and run no further rule.",
  delete: "Delete the entry.",
};

export function sourceAttributes(model: Model): { value: string; label: string }[] {
  return model.roots.source
    .flatMap(withDescendants)
    .filter(({ children }) => children.length === 0)
    .map(({ field, label }) => ({ value: field.id, label }));
}

interface ValueProps {
  model: Model;
  label: string;
  value: Alternate;
  /** It may also be absent, or clear the attribute. */
  alternate?: boolean;
  onChange: (value: Alternate) => Promise<unknown>;
}

/** A new kind of value is saved once it is filled in. */
function ValueCell({ model, label, value, alternate, onChange }: ValueProps): ReactElement {
  const saved = typeof value === "object" ? value.kind : (value ?? "none");
  const [wanted, setWanted] = useState<typeof saved | null>(null);
  const kind = wanted ?? saved;
  const text = typeof value === "object" && kind === saved ? value.text : "";
  async function save(to: Alternate): Promise<void> {
    await onChange(to);
    setWanted(null);
  }
  return (
    <div className="row top-aligned value-cell">
      <Select
        label={`Kind of ${label}`}
        value={kind}
        options={alternate ? alternateKinds : valueKinds}
        onPick={(to) =>
          to === "none" || to === "clear" ? reporting(save(to === "clear" ? to : undefined)) : setWanted(to)
        }
      />
      {kind === "attribute" && (
        <Select
          label={label}
          value={text}
          options={[...(text ? [] : [{ value: "", label: "Pick one" }]), ...sourceAttributes(model)]}
          onPick={(to) => reporting(save({ kind, text: to }))}
        />
      )}
      {kind === "constant" && (
        <TextField
          label={label}
          placeholder="Text"
          value={text}
          onCommit={(to) => reporting(save({ kind, text: to }))}
        />
      )}
      {kind === "expression" && (
        <ExpressionField
          label={label}
          view={model.canvas.view}
          value={text}
          onCommit={(to) => save({ kind, text: to })}
        />
      )}
    </div>
  );
}

interface Props {
  model: Model;
  rule: Rule;
  action: Rule["actions"][number];
}

function Cells({ model, action }: Omit<Props, "rule">): ReactElement {
  const { id } = action;
  const { view } = model.canvas;
  const [conditional, setConditional] = useState(false);
  const change = (to: object): Promise<unknown> =>
    perform(() => {
      const now = getState()
        .model?.canvas.rules?.flatMap(({ actions }) => actions)
        .find((other) => other.id === id);
      return { do: "setAction", id, action: { ...(now ?? action), ...to } };
    });

  if (!("attribute" in action)) {
    return (
      <>
        <td>
          <span className={`badge ${"text" in action ? "" : "warning"}`}>
            {action.kind === "let" ? `let ${action.name}` : action.kind}
          </span>
        </td>
        <td colSpan={4}>
          {"text" in action ? (
            <ExpressionField
              label={action.kind === "call" ? "Custom function" : "Expression"}
              view={view}
              value={action.text}
              onCommit={(text) => change({ text })}
            />
          ) : (
            <span className="muted">{verdicts[action.kind]}</span>
          )}
        </td>
      </>
    );
  }
  const { attribute } = action;
  const mapping = action.kind === "clear" ? undefined : action;
  const guard = conditional ? "when" : (mapping?.guard ?? "none");
  return (
    <>
      <td>
        <Select
          label="Operation"
          value={action.kind}
          options={["set", "add", "remove", "clear"]}
          onPick={(kind) => reporting(change({ kind, value: mapping?.value ?? { kind: "constant", text: "" } }))}
        />
      </td>
      <td>
        <TextField
          label="Attribute"
          list="target-attributes"
          value={attribute}
          onCommit={(to) => reporting(change({ attribute: to }))}
        />
      </td>
      <td>
        {mapping && (
          <ValueCell model={model} label="value" value={mapping.value} onChange={(value) => change({ value })} />
        )}
      </td>
      <td>
        {mapping && (
          <Select
            label="Guard"
            value={guard}
            options={guards}
            onPick={(to) => {
              setConditional(to === "when");
              if (to !== "when")
                void reporting(change(to === "none" ? { guard: undefined, alternate: undefined } : { guard: to }));
            }}
          />
        )}
        {guard === "when" && (
          <ExpressionField
            label="Guard condition"
            placeholder="Condition"
            view={view}
            value={mapping?.when ?? ""}
            onCommit={(when) => change({ guard: "when", when }).then(() => setConditional(false))}
          />
        )}
      </td>
      <td>
        {mapping?.guard && (
          <ValueCell
            alternate
            model={model}
            label="alternate value"
            value={mapping.alternate}
            onChange={(alternate) => change({ alternate })}
          />
        )}
      </td>
    </>
  );
}

export function ActionRow({ model, rule, action }: Props): ReactElement {
  const { id } = action;
  const index = rule.actions.indexOf(action);
  const menu = [
    { label: "Move up", icon: ArrowUp, disabled: index === 0, run: () => act({ do: "move", id, by: -1 }) },
    {
      label: "Move down",
      icon: ArrowDown,
      disabled: index === rule.actions.length - 1,
      run: () => act({ do: "move", id, by: 1 }),
    },
    { label: "Delete", icon: Trash2, danger: true, apart: true, run: () => act({ do: "delete", ids: [id] }) },
  ];
  return (
    <>
      <tr aria-label={"attribute" in action ? action.attribute : action.kind}>
        <Cells model={model} action={action} />
        <td>
          <IconButton icon={Ellipsis} label="Move or delete" onClick={(event) => openMenu(event, menu)} />
        </td>
      </tr>
      {!!action.problems?.length && (
        <tr>
          <td colSpan={6}>
            <Problems problems={action.problems} />
          </td>
        </tr>
      )}
    </>
  );
}
