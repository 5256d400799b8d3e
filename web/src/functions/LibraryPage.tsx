import { Download, Plus, SquareFunction } from "lucide-react";
import type { ReactElement } from "react";
import type { Document } from "../protocol";
import { act } from "../state/edits";
import { openView } from "../state/session";
import { useStore } from "../state/store";
import { Button } from "../ui/Button";
import { Check, Labelled, TextField } from "../ui/fields";
import { Empty } from "../ui/Notice";
import { addFunction, exportLibraries } from "./manage";

export function LibraryPage({
  document,
  library: { prefix, requires, comment },
}: {
  document: Document;
  library: NonNullable<Document["library"]>;
}): ReactElement {
  const functions = useStore((state) => state.palette).filter(({ definition }) => definition?.path === document.path);
  const known = useStore((state) => state.workspace?.files)?.flatMap((file) => file.prefix ?? []) ?? [];
  const others = [...new Set([...known, ...requires])].filter((other) => other !== prefix);
  return (
    <div className="page">
      <div className="row">
        <h2 className="grow page-title">
          <span className="muted">Library</span> {prefix}
        </h2>
        <Button icon={Download} onClick={() => exportLibraries([prefix])}>
          Export
        </Button>
        <Button icon={Plus} tone="primary" onClick={() => addFunction()}>
          Add a function
        </Button>
      </div>
      <div className="columns">
        <Labelled label="Prefix" hint="Every use follows a new prefix.">
          <TextField
            label="Prefix"
            className="code"
            value={prefix}
            onCommit={(to) => act({ do: "setLibrary", prefix: to })}
          />
        </Labelled>
        <Labelled label="Comment">
          <TextField
            label="Comment"
            placeholder="What it is for"
            value={comment}
            onCommit={(to) => act({ do: "setLibrary", comment: to })}
          />
        </Labelled>
        <Labelled label="Required libraries" hint={others.length ? undefined : "There is no other library."}>
          <div className="row wrapping spaced">
            {others.map((other) => (
              <Check
                key={other}
                label={other}
                checked={requires.includes(other)}
                onToggle={(on) =>
                  act({
                    do: "setLibrary",
                    requires: on ? [...requires, other] : requires.filter((one) => one !== other),
                  })
                }
              />
            ))}
          </div>
        </Labelled>
      </div>
      {document.views.length === 0 ? (
        <Empty icon={SquareFunction} title="No functions yet">
          Add one by its signature, or select boxes on a canvas and make a function of them.
        </Empty>
      ) : (
        <table className="grid pickable" aria-label="Functions">
          <thead>
            <tr>
              <th>Function</th>
              <th>Group</th>
              <th>Comment</th>
            </tr>
          </thead>
          <tbody>
            {functions.map((entry) => (
              <tr key={entry.name} onClick={() => entry.definition && void openView(entry.definition)}>
                <td>
                  <button className="text-link accent code">{entry.signature}</button>
                </td>
                <td>{entry.group}</td>
                <td>{entry.comment}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}
