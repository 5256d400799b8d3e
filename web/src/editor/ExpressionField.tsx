import { useCallback, useState, type ReactElement } from "react";
import type { Id, View } from "../protocol";
import { request } from "../state/api";
import { perform } from "../state/edits";
import { useAnswer } from "../ui/useAnswer";
import { assistance } from "./assistance";
import { DraftEditor } from "./DraftEditor";

interface Props {
  label: string;
  view: View;
  /** What the expression is for. It decides the names in reach. */
  id?: Id;
  value: string;
  placeholder?: string;
  /** By default the expression is set on `id`. */
  onCommit?: (text: string) => Promise<unknown>;
}

function Expression({ label, view, id, value, placeholder = "Ctrl+Space suggests", onCommit }: Props): ReactElement {
  const [draft, setDraft] = useState<string | null>(null);
  const text = draft ?? value;
  const [extensions] = useState(() =>
    assistance((state, offset) => ({ path: view.path, offset, draft: { view, id, text: state.doc.toString() } })),
  );
  const { value: checked } = useAnswer(
    useCallback(
      async () => ({
        text,
        ...(text.trim() ? await request("checkDraft", { view, id, text }) : { tokens: [], problems: [] }),
      }),
      [view, id, text],
    ),
  );
  const analysis = checked?.text === text ? checked : undefined;
  const problem = text === value ? undefined : checked?.problems[0];
  const setOnId = (typed: string): Promise<unknown> =>
    perform(
      !id
        ? { do: "addExpression", text: typed }
        : typed.trim()
          ? { do: "setExpression", id, text: typed }
          : { do: "delete", ids: [id] },
    );
  return (
    <div className="draft">
      <DraftEditor
        {...{ label, value, placeholder, extensions, analysis }}
        onDraft={setDraft}
        onCommit={onCommit ?? setOnId}
      />
      {problem && (
        <span className={`hint ${problem.severity}`}>{[problem.message, problem.hint].filter(Boolean).join(". ")}</span>
      )}
    </div>
  );
}

/** An expression, with completion, signatures and errors in place. */
export function ExpressionField(props: Props): ReactElement {
  const { path, name, step } = props.view;
  return <Expression key={[path, name, step, props.id].join("\n")} {...props} />;
}
