import type { ReactElement, ReactNode } from "react";
import type { Id, Problem } from "../protocol";
import { act } from "../state/edits";
import { openPlace } from "../state/session";
import { Labelled, TextField } from "../ui/fields";
import { Notice } from "../ui/Notice";

export function Panel({
  kind,
  title,
  actions,
  children,
}: {
  kind: string;
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <>
      <header className="bar">
        <span className="muted">{kind}</span>
        <h2 className="clip grow" title={title}>
          {title}
        </h2>
        {actions}
      </header>
      <div className="panel">{children}</div>
    </>
  );
}

export function Problems({ problems = [] }: { problems?: Problem[] }): ReactElement[] {
  return problems.map(({ severity, message, hint, code, path, line, range, trace }, index) => (
    <Notice key={index} tone={severity}>
      {message}
      {hint && <p className="hint">{hint}</p>}
      {trace && <pre className="hint">{trace}</pre>}
      {path && range && (
        <button type="button" className="text-link hint" onClick={() => void openPlace(path, range.from)}>
          {code} at {path}:{line}
        </button>
      )}
    </Notice>
  ));
}

/** With no `id`, the comment is that of the flow, sync or function. */
export function Comment({ id, value = "" }: { id?: Id; value?: string }): ReactElement {
  return (
    <Labelled label="Comment">
      <TextField
        label="Comment"
        placeholder="Say why"
        value={value}
        onCommit={(comment) => act({ do: "setComment", id, comment })}
      />
    </Labelled>
  );
}
