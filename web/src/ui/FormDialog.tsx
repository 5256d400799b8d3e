import { useState, type ReactElement, type ReactNode } from "react";
import { Dialog } from "./Dialog";
import { Labelled, Select } from "./fields";
import { openDialog } from "./overlays";

export interface Question {
  label: string;
  value?: string;
  placeholder?: string;
  hint?: string;
  optional?: boolean;
  options?: { value: string; label: string }[];
}

interface Props<Name extends string> {
  title: string;
  action: string;
  danger?: boolean;
  note?: ReactNode;
  questions: Record<Name, Question>;
  run: (answers: Record<Name, string>) => unknown;
}

function FormDialog<Name extends string>({ title, action, danger, note, questions, run }: Props<Name>): ReactElement {
  const entries = Object.entries(questions) as [Name, Question][];
  const [answers, setAnswers] = useState(
    () =>
      Object.fromEntries(entries.map(([name, q]) => [name, q.value ?? q.options?.[0]?.value ?? ""])) as Record<
        Name,
        string
      >,
  );
  const disabled = entries.some(([name, { optional, options }]) => !optional && !options && !answers[name].trim());
  return (
    <Dialog title={title} action={{ label: action, danger, disabled, run: () => run(answers) }}>
      {note && <p>{note}</p>}
      {entries.map(([name, { label, hint, options, placeholder }]) => {
        const answer = (value: string): void => setAnswers({ ...answers, [name]: value });
        return (
          <Labelled key={name} label={label} hint={hint}>
            {options ? (
              <Select label={label} value={answers[name]} options={options} onPick={answer} />
            ) : (
              <input
                aria-label={label}
                spellCheck={false}
                placeholder={placeholder}
                value={answers[name]}
                onChange={(event) => answer(event.target.value)}
              />
            )}
          </Labelled>
        );
      })}
    </Dialog>
  );
}

/** Asks a few short questions, then acts on the answers. */
export function ask<Name extends string>(props: Props<Name>): void {
  openDialog(<FormDialog {...props} />);
}
