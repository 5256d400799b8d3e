import { history, historyKeymap } from "@codemirror/commands";
import { keymap } from "@codemirror/view";
import { RotateCcw } from "lucide-react";
import { useCallback, useState, type ReactElement } from "react";
import { Editor } from "../editor/Editor";
import type { Canvas, Document, FunctionDetails } from "../protocol";
import { request } from "../state/api";
import { previewWith, withEntry } from "../state/preview";
import { useStore } from "../state/store";
import { IconButton } from "../ui/Button";
import { Labelled, Select } from "../ui/fields";
import { Empty, Notice } from "../ui/Notice";
import { useAnswer } from "../ui/useAnswer";

const withHistory = [history(), keymap.of(historyKeymap)];

export function SamplePane({
  document: { path, sources },
  canvas,
}: {
  document: Document;
  canvas: Canvas;
}): ReactElement {
  const [picked, setPicked] = useState("");
  const samples = useStore((state) => state.samples);
  const first = canvas.sources.find(({ source }) => source)?.source;
  const declared =
    [picked, first].map((wanted) => sources.find(({ name }) => name === wanted)).find(Boolean) ?? sources[0];
  const { name: source, location } = declared ?? {};
  const { value, error } = useAnswer(
    useCallback(
      async () => (source ? { source, location, ...(await request("sample", { path, source })) } : undefined),
      [path, source, location],
    ),
  );
  const edit = (text: string | null): void => value && previewWith({ samples: withEntry(samples, value.source, text) });
  const edited = value && samples[value.source];
  return (
    <>
      <header className="bar">
        <h2>Sample</h2>
        {declared &&
          (sources.length > 1 ? (
            <Select
              label="Sample of"
              value={declared.name}
              options={sources.map(({ name }) => name)}
              onPick={setPicked}
            />
          ) : (
            <span className="muted clip">{declared.location}</span>
          ))}
        <span className="grow" />
        {edited !== undefined && (
          <>
            <span className="badge warning" title="Only the preview sees it. The file is unchanged.">
              edited
            </span>
            <IconButton icon={RotateCcw} label="Go back to the file's sample" onClick={() => edit(null)} />
          </>
        )}
      </header>
      {error && <Notice tone="error">{error}</Notice>}
      {!declared && <Empty title="No source">Add an input to see its data here.</Empty>}
      {value && (
        <Editor
          key={value.source}
          label="Sample input"
          value={edited ?? value.text}
          readOnly={!value.editable}
          extensions={withHistory}
          onChange={edit}
        />
      )}
    </>
  );
}

export function InputsPane({ details }: { details: FunctionDetails }): ReactElement {
  const inputs = useStore((state) => state.inputs);
  return (
    <>
      <header className="bar">
        <h2>Try it with</h2>
      </header>
      <div className="panel">
        {details.inputs.map(({ name, type, default: preset }) => (
          <Labelled key={name} label={name}>
            <input
              className="code"
              aria-label={`Try ${name} with`}
              placeholder={preset ?? (type && type !== "text" ? type : '"a text in quotes"')}
              value={inputs[name] ?? ""}
              onChange={(event) => previewWith({ inputs: withEntry(inputs, name, event.target.value || null) })}
            />
          </Labelled>
        ))}
        {details.inputs.length === 0 && <p className="hint">This function has no inputs.</p>}
      </div>
    </>
  );
}
