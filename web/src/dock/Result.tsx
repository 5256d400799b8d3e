import { FlaskConical, Table2 } from "lucide-react";
import { memo, type ReactElement } from "react";
import { create } from "zustand";
import { Problems } from "../inspector/parts";
import { ValueText } from "../mapper/ValueText";
import type { Id, Preview } from "../protocol";
import type { FieldThing } from "../state/model";
import { getState, select, useStore } from "../state/store";
import { IconButton } from "../ui/Button";
import { Empty } from "../ui/Notice";
import { jsonPieces, xmlPieces, type Piece } from "./pieces";
import { saveTest } from "./saveTest";

/** Null leaves the choice to the format: a table for flat ones. */
const useAsTable = create<{ asTable: boolean | null }>(() => ({ asTable: null }));

const cutters: Record<string, (text: string) => Piece[]> = { json: jsonPieces, jsonl: jsonPieces, xml: xmlPieces };
/** More than a person reads in the pane would only slow each edit down. */
const mostPieces = 600;
const mostCells = 400;

function useShownAsTable(preview: Preview | null): boolean {
  const { asTable } = useAsTable();
  return !preview?.output || (asTable ?? !(preview.output.format in cutters));
}

/** The format may wrap each row in names of its own, which come first in the path. */
function fieldAt(root: FieldThing | undefined, path: string[]): Id | undefined {
  const local = (name: string): string => name.replace(/[^@]*:/, "");
  for (let start = 0; start < path.length; start++) {
    const found = path
      .slice(start)
      .reduce<FieldThing | undefined>(
        (thing, name) => thing?.children.find(({ field }) => local(field.name) === local(name)),
        root,
      );
    if (found) return found.field.id;
  }
  return undefined;
}

function trace(path: string[]): void {
  const id = fieldAt(getState().model?.roots.target[0], path);
  if (id) select(id);
}

function Pieces({ pieces, under = [] }: { pieces: Piece[]; under?: string[] }): ReactElement {
  return (
    <>
      {pieces.slice(0, mostPieces).map(({ text, kind, path }, index) =>
        kind === "plain" ? (
          text
        ) : (
          <span
            key={index}
            className={`token-${kind} ${path ? "traceable" : ""}`}
            onClick={path && (() => trace([...under, ...path]))}
          >
            {text}
          </span>
        ),
      )}
      {pieces.length > mostPieces && " …"}
    </>
  );
}

const ResultTable = memo(function ResultTable({ preview: { table, fields } }: { preview: Preview }): ReactElement {
  const selection = useStore((state) => state.selection);
  const first = table.columns.length > 40 ? Math.max(0, fields.indexOf(selection[0] ?? "") - 2) : 0;
  const columns = table.columns.slice(first, first + 40);
  return (
    <table className="grid data">
      <thead>
        <tr>
          {columns.map(({ name, type }) => (
            <th key={name} title={type}>
              {name}
            </th>
          ))}
          {columns.length < table.columns.length && (
            <th title="Select a target field to see its column">{table.columns.length - columns.length} more</th>
          )}
        </tr>
      </thead>
      <tbody>
        {table.rows.slice(0, Math.ceil(mostCells / columns.length)).map((row, line) => (
          <tr key={line}>
            {columns.map(({ name, type }, index) => {
              const [cell, id] = [row[first + index], fields[first + index]];
              const nested = cell && /^([[{]|record|list)/.test(type);
              return (
                <td
                  key={name}
                  className={id && selection.includes(id) ? "lit" : ""}
                  onClickCapture={() => id && select(id)}
                >
                  {nested ? <Pieces pieces={jsonPieces(cell)} under={[name]} /> : <ValueText value={cell} />}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
});

export function Result(): ReactElement | null {
  const preview = useStore((state) => state.preview);
  const asTable = useShownAsTable(preview);
  if (!preview) return null;
  const { table, output, problems } = preview;
  const filled = table.rows.length > 0 && table.columns.length > 0;
  const cut = output && cutters[output.format];
  return (
    <>
      <Problems problems={problems.slice(0, 3)} />
      {filled &&
        (asTable ? (
          <ResultTable preview={preview} />
        ) : (
          <pre className="output">{cut ? <Pieces pieces={cut(output.text.slice(0, 20000))} /> : output?.text}</pre>
        ))}
      {!filled && problems.length === 0 && (
        <Empty title={table.columns.length ? "No rows" : "No result yet"}>
          {table.columns.length
            ? "No record of the sample gets through the steps."
            : "Link a field to see the result here."}
        </Empty>
      )}
    </>
  );
}

export function ResultTools(): ReactElement {
  const preview = useStore((state) => state.preview);
  const isFlow = useStore((state) => state.view?.kind === "flow");
  const asTable = useShownAsTable(preview);
  return (
    <>
      {preview?.partial && (
        <span
          className="badge"
          title="Only the start of a long source is read, so totals and matches may differ in a run."
        >
          partial
        </span>
      )}
      {!!preview?.rejected && <span className="badge warning">{preview.rejected} rejected</span>}
      {preview?.output && (
        <IconButton
          icon={Table2}
          label="Show as a table"
          aria-pressed={asTable}
          onClick={() => useAsTable.setState({ asTable: !asTable })}
        />
      )}
      {isFlow && <IconButton icon={FlaskConical} label="Save as a test" onClick={saveTest} />}
    </>
  );
}
