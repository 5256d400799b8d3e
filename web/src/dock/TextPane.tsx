import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { useMemo, useState, type ReactElement } from "react";
import { assistance } from "../editor/assistance";
import { Editor } from "../editor/Editor";
import type { Document, Path } from "../protocol";
import { request } from "../state/api";
import { redo, typeText, undo } from "../state/edits";
import { rangeOf, sameView } from "../state/model";
import { inTurn, reporting } from "../state/session";
import { getState, select, useStore } from "../state/store";

/** Selects on the canvas what is clicked in the text. */
async function follow(path: Path, offset: number): Promise<void> {
  const found = await reporting(inTurn(() => request("locate", { path, offset })));
  const { view, model } = getState();
  const thing = found?.id && sameView(found.view, view) ? model?.things.get(found.id) : undefined;
  // The `map` is the canvas itself.
  if (found?.id && thing && !(thing.kind === "step" && thing.step.kind === "map")) select(found.id);
}

function extensionsFor(path: Path): Extension {
  // Typing and drawing share the server's one history.
  const history = (step: () => Promise<void>) => (): boolean => !!step();
  return [
    lineNumbers(),
    closeBrackets(),
    search({ top: true }),
    assistance((_, offset) => ({ path, offset })),
    keymap.of([
      { key: "Mod-z", run: history(undo) },
      { key: "Mod-Shift-z", run: history(redo) },
      { key: "Mod-y", run: history(redo) },
      ...closeBracketsKeymap,
      ...searchKeymap,
    ]),
    EditorView.domEventHandlers({
      click: (_, { state }) => void (state.selection.main.empty && follow(path, state.selection.main.head)),
    }),
  ];
}

export function TextPane({ document }: { document: Document }): ReactElement {
  const { path } = document;
  const typed = useStore((state) => state.typed);
  const dirty = useStore((state) => state.status.dirty.includes(path));
  const selected = useStore(({ model, selection }) => rangeOf(model?.things.get(selection[0] ?? "")));
  const view = useStore((state) => state.view);
  const start = useMemo(() => {
    const from = view && getState().model?.canvas.range.from;
    return typeof from === "number" ? { from, to: from } : undefined;
  }, [view]);
  const [extensions] = useState(() => extensionsFor(path));
  return (
    <>
      <header className="bar">
        <h2>Text</h2>
        <span className="muted clip">{path}</span>
        {dirty && <span className="dot" title="Not saved" />}
      </header>
      <Editor
        label="Script text"
        value={typed ?? document.text}
        analysis={typed === null ? document : undefined}
        highlight={selected ?? start}
        extensions={extensions}
        onChange={typeText}
      />
    </>
  );
}
