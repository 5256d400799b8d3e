import { Plus, X } from "lucide-react";
import { useState, type ReactElement } from "react";
import { ExpressionField } from "../editor/ExpressionField";
import type { Condition, View } from "../protocol";
import { reporting } from "../state/session";
import { Button, IconButton } from "../ui/Button";
import { Select } from "../ui/fields";

type Joiner = "all" | "any";

interface Props {
  view: View;
  condition: Condition | undefined;
  nested?: boolean;
  /** How it joins its parts, until it has two. */
  joiner?: Joiner;
  onChange: (condition: Condition | null) => Promise<unknown>;
}

const joiners = [
  { value: "all", label: "all of" },
  { value: "any", label: "any of" },
] as const;

function partsOf(condition: Condition | undefined): Condition[] {
  if (!condition) return [];
  return "all" in condition ? condition.all : "any" in condition ? condition.any : [condition];
}

/** Nested and/or conditions. A new part is saved once something is typed in it. */
export function Conditions({ view, condition, nested, joiner: preset = "all", onChange }: Props): ReactElement {
  const [chosen, setChosen] = useState(preset);
  const [adding, setAdding] = useState(!!nested && !condition);
  /** The part that is shown as a group, though it has one condition or none. */
  const [grouped, setGrouped] = useState(-1);
  const parts = partsOf(condition);
  const joiner = condition && parts.length > 1 ? ("any" in condition ? "any" : "all") : chosen;
  const save = (next: Condition[], how = joiner): Promise<unknown> =>
    onChange(next.length === 0 ? null : how === "all" ? { all: next } : { any: next });
  function replace(index: number, part: Condition | null): Promise<unknown> {
    if (!part) setGrouped(-1);
    return save([...parts.slice(0, index), ...(part ? [part] : []), ...parts.slice(index + 1)]);
  }
  const rows: (Condition | undefined)[] = adding || grouped === parts.length ? [...parts, undefined] : parts;
  return (
    <div
      className={`conditions ${nested ? "nested" : ""}`}
      role="group"
      aria-label={nested ? "Group of conditions" : "Conditions"}
    >
      <div className="row">
        {!nested && <span className="label">When</span>}
        {rows.length === 0 ? (
          <span className="muted">always</span>
        ) : (
          <Select
            label="How the conditions combine"
            value={joiner}
            options={joiners}
            onPick={(how) => {
              setChosen(how);
              if (parts.length > 1) void reporting(save(parts, how));
            }}
          />
        )}
        <Button icon={Plus} tone="quiet" disabled={rows.length > parts.length} onClick={() => setAdding(true)}>
          Condition
        </Button>
        {parts.length > 0 && (
          <Button
            icon={Plus}
            tone="quiet"
            disabled={rows.length > parts.length}
            onClick={() => setGrouped(parts.length)}
          >
            Group
          </Button>
        )}
      </div>
      {rows.map((part, index) => (
        <div key={index} className="row top-aligned">
          {index === grouped || (part && !("text" in part)) ? (
            <Conditions
              nested
              view={view}
              condition={part}
              joiner={joiner === "all" ? "any" : "all"}
              onChange={(to) => replace(index, to)}
            />
          ) : (
            <ExpressionField
              label={part ? "Condition" : "New condition"}
              key={part ? "saved" : "new"}
              view={view}
              value={part?.text ?? ""}
              onCommit={async (text) => {
                await replace(index, text.trim() ? { text } : null);
                if (!part) setAdding(false);
              }}
            />
          )}
          <IconButton
            icon={X}
            label="Remove condition"
            onClick={() => {
              setAdding(false);
              setGrouped(-1);
              if (part) void reporting(replace(index, null));
            }}
          />
        </div>
      ))}
    </div>
  );
}
