import { CircleCheck } from "lucide-react";
import { useCallback, useState, type ReactElement } from "react";
import { ValueText } from "../mapper/ValueText";
import type { SyncPlan, View } from "../protocol";
import { request } from "../state/api";
import { refreshPreview } from "../state/preview";
import { inTurn } from "../state/session";
import { getState } from "../state/store";
import { Dialog } from "../ui/Dialog";
import { Labelled, matches, SearchField, TextField } from "../ui/fields";
import { Empty, Notice } from "../ui/Notice";
import { openDialog, toast } from "../ui/overlays";
import { useAnswer } from "../ui/useAnswer";

const tones = { insert: "success", update: "accent", move: "warning", delete: "error" } as const;
const events = ["insert", "update", "move", "delete"] as const;

const changes = (count: number): string => `${count.toLocaleString("en")} ${count === 1 ? "change" : "changes"}`;

function Changes({ plan }: { plan: SyncPlan }): ReactElement {
  const [query, setQuery] = useState("");
  const shown = plan.changes.filter(({ event, key, attributes }) =>
    matches(query, event, key, ...attributes.flatMap(({ name, before, after }) => [name, before ?? "", after ?? ""])),
  );
  return (
    <>
      <div className="row">
        {events.map((event) => (
          <span key={event} className={`badge ${plan[event] ? tones[event] : ""}`}>
            {plan[event].toLocaleString("en")} to {event}
          </span>
        ))}
        <span className="grow" />
        <SearchField
          label="Find a change"
          value={query}
          onChange={setQuery}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      </div>
      <table className="grid plan" aria-label="Changes">
        <thead>
          <tr>
            {["Event", "Key", "Attribute", "Before", "After"].map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        {shown.map(({ event, key, attributes }, index) => (
          <tbody key={index}>
            {(attributes.length ? attributes : [undefined]).map((attribute, line) => (
              <tr key={line}>
                <td>{line === 0 && <span className={`badge ${tones[event]}`}>{event}</span>}</td>
                <td>{line === 0 && key}</td>
                <td>{attribute?.name}</td>
                <td className="before">{event !== "insert" && <ValueText value={attribute?.before} />}</td>
                <td className="after">{event !== "delete" && <ValueText value={attribute?.after} />}</td>
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </>
  );
}

function PlanDialog({ view }: { view: View }): ReactElement {
  const [allowDeletes, setAllowDeletes] = useState<number>();
  const { value: plan, error } = useAnswer(
    useCallback(
      () => inTurn(() => request("plan", { view, params: getState().params, allowDeletes })),
      [view, allowDeletes],
    ),
  );
  const total = plan ? events.reduce((sum, event) => sum + plan[event], 0) : 0;
  async function apply({ id }: SyncPlan): Promise<void> {
    toast(`Applied ${changes((await request("apply", { id })).applied)}`);
    void refreshPreview();
  }
  const note =
    plan && plan.changes.length < total
      ? `The first ${plan.changes.length} are listed.`
      : "Nothing is written until you apply.";
  return (
    <Dialog
      title={`Plan of ${view.name}`}
      wide
      footer={<span className="muted">{note}</span>}
      action={
        plan && total > 0
          ? { label: `Apply ${changes(total)}`, danger: plan.delete > 0, run: () => apply(plan) }
          : undefined
      }
    >
      {!plan && !error && <progress aria-label="Comparing the source with the target" />}
      {error && <Notice tone="error">{error}</Notice>}
      {error?.includes("--allow-deletes") && (
        <Labelled label="Allow this many deletions">
          <TextField
            label="Allow this many deletions"
            type="number"
            min={0}
            value={String(allowDeletes ?? "")}
            onCommit={(text) => setAllowDeletes(Number(text))}
          />
        </Labelled>
      )}
      {plan &&
        (total > 0 ? (
          <Changes plan={plan} />
        ) : (
          <Empty icon={CircleCheck} title="The target already agrees with the source" />
        ))}
    </Dialog>
  );
}

export function showPlan(view: View): void {
  openDialog(<PlanDialog view={view} />);
}
