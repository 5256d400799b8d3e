import { useCallback, useContext, useState, type ReactElement } from "react";
import type { Referrer, View } from "../protocol";
import { request } from "../state/api";
import { refactor } from "../state/edits";
import { openPlace } from "../state/session";
import { CloseDialog, Dialog } from "../ui/Dialog";
import { Empty, Notice } from "../ui/Notice";
import { openDialog } from "../ui/overlays";
import { Tabs } from "../ui/Tabs";
import { useAnswer, type Answer } from "../ui/useAnswer";

export interface Subject {
  name: string;
  definition?: View;
}

type Depth = "referrers" | "impact";

function useReferrers(depth: Depth, subjects: Subject[]): Answer<Referrer[]> {
  const key = JSON.stringify(subjects.map(({ name, definition }) => ({ name, definition })));
  return useAnswer(
    useCallback(async () => {
      const answers = await Promise.all((JSON.parse(key) as Subject[]).map((subject) => request(depth, subject)));
      return answers.flatMap(({ referrers }) => referrers);
    }, [depth, key]),
  );
}

function ReferrerTable({
  answer: { value, error },
  depth,
}: {
  answer: Answer<Referrer[]>;
  depth: Depth;
}): ReactElement | null {
  const close = useContext(CloseDialog);
  if (error) return <Notice tone="error">{error}</Notice>;
  if (!value?.length) return null;
  const columns = [
    "Project",
    "Script",
    "Flow or function",
    "Step",
    ...(depth === "impact" ? ["Through", "Target field"] : ["Comment"]),
  ];
  return (
    <table className="grid pickable" aria-label="Referrers">
      <thead>
        <tr>
          {columns.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {value.map((one, index) => (
          <tr
            key={index}
            onClick={() => {
              close();
              void openPlace(one.path, one.range.from);
            }}
          >
            <td>{one.project}</td>
            <td>
              <button type="button" className="text-link accent">
                {one.path}:{one.line}
              </button>
            </td>
            <td>{one.flow || one.function}</td>
            <td>{one.step}</td>
            {depth === "impact" && <td>{one.via?.join(" → ")}</td>}
            <td>
              {depth === "impact"
                ? one.field || (one.decidesRows && <i className="muted">decides the rows</i>)
                : one.comment}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Referrers(subject: Subject): ReactElement {
  const [depth, setDepth] = useState<Depth>("referrers");
  const answer = useReferrers(depth, [subject]);
  const tabs = [
    { id: "referrers", label: "Direct uses" },
    { id: "impact", label: "Impact on target fields" },
  ] as const;
  return (
    <>
      <Tabs label="Depth" tabs={[...tabs]} current={depth} onPick={setDepth} />
      <ReferrerTable answer={answer} depth={depth} />
      {answer.value?.length === 0 && (
        <Empty title={`No flow uses ${subject.name} yet`}>Drag it from the palette onto a canvas.</Empty>
      )}
    </>
  );
}

export function showReferrers(name: string, definition?: View): void {
  openDialog(
    <Dialog title={`Referrers of ${name}`} wide>
      <Referrers name={name} definition={definition} />
    </Dialog>,
  );
}

function Deletion({ subjects, title }: { subjects: Required<Subject>[]; title: string }): ReactElement {
  const direct = useReferrers("referrers", subjects);
  const impact = useReferrers("impact", subjects);
  const going = (one: Referrer): boolean =>
    subjects.some(
      ({ name, definition }) => one.path === definition.path && [name, definition.name].includes(one.function),
    );
  const uses = direct.value?.filter((one) => !going(one)).length;
  const run = (): unknown =>
    refactor({ do: "all", refactorings: subjects.map(({ definition }) => ({ do: "delete", function: definition })) });
  return (
    <Dialog title={title} wide={uses !== 0} action={{ label: "Delete", danger: true, disabled: uses !== 0, run }}>
      {uses === 0 && <p>Nothing else uses it. Undo brings it back.</p>}
      {!!uses && (
        <Notice tone="warning">
          {uses} {uses === 1 ? "use" : "uses"} would break. Open each and remove its box first.
        </Notice>
      )}
      {uses !== 0 &&
        (impact.value?.length ? (
          <ReferrerTable answer={impact} depth="impact" />
        ) : (
          <ReferrerTable answer={direct} depth="referrers" />
        ))}
    </Dialog>
  );
}

export function confirmDeletion(subjects: Required<Subject>[], what = subjects[0]?.name): void {
  openDialog(<Deletion subjects={subjects} title={`Delete ${what}?`} />);
}

function InputRemoval({ name, definition, input }: Required<Subject> & { input: string }): ReactElement {
  const answer = useReferrers("impact", [{ name, definition }]);
  return (
    <Dialog
      title={`Remove the input ${input}?`}
      wide
      action={{
        label: "Remove input",
        danger: true,
        run: () => refactor({ do: "removeInput", function: definition, input }),
      }}
    >
      <p>{answer.value?.length ? "These uses lose whatever is linked to it." : `No flow uses ${name}.`}</p>
      <ReferrerTable answer={answer} depth="impact" />
    </Dialog>
  );
}

export function confirmInputRemoval(name: string, definition: View, input: string): void {
  openDialog(<InputRemoval {...{ name, definition, input }} />);
}
