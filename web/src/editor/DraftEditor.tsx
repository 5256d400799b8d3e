import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { history, historyKeymap, insertNewlineAndIndent } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { useLayoutEffect, useRef, useState, type ComponentProps, type ReactElement } from "react";
import { messageOf } from "../ui/overlays";
import { Editor } from "./Editor";

interface Props extends Pick<ComponentProps<typeof Editor>, "label" | "value" | "placeholder" | "analysis"> {
  /** Enter starts a new line, where otherwise it saves. */
  multiline?: boolean;
  extensions?: Extension;
  /** Null when there is no draft any more. */
  onDraft?: (text: string | null) => void;
  /** If it rejects, the draft stays and the reason is shown. */
  onCommit: (text: string) => Promise<unknown>;
}

/** Code that is saved as a whole, on Enter or on leaving. Escape puts the saved text back. */
export function DraftEditor({ value, multiline, extensions = [], onCommit, onDraft, ...rest }: Props): ReactElement {
  const [draft, setDraft] = useState<string | null>(null);
  const [error, setError] = useState("");
  const sent = useRef<string>(null);
  useLayoutEffect(() => onDraft?.(draft), [onDraft, draft]);

  async function commit(): Promise<void> {
    if (draft === null || draft === sent.current) return;
    sent.current = draft;
    try {
      if (draft !== value) await onCommit(draft);
      setDraft((now) => (now === draft ? null : now));
    } catch (failure) {
      setError(messageOf(failure));
    }
  }

  function revert(): boolean {
    setDraft(null);
    setError("");

    return draft !== null;
  }

  const latest = useRef({ commit, revert });
  useLayoutEffect(() => {
    latest.current = { commit, revert };
  });
  // eslint-disable-next-line react-hooks/refs -- The handlers read the ref on a key press, not while rendering.
  const [all] = useState(() => {
    const save = (): boolean => {
      void latest.current.commit();
      return true;
    };
    return [
      extensions,
      history(),
      closeBrackets(),
      EditorView.lineWrapping,
      EditorView.domEventHandlers({ blur: () => void latest.current.commit() }),
      keymap.of([
        { key: "Enter", run: multiline ? insertNewlineAndIndent : save, shift: insertNewlineAndIndent },
        { key: "Mod-Enter", run: save, stopPropagation: true },

        { key: "Escape", run: () => latest.current.revert() },
        ...closeBracketsKeymap,
        ...historyKeymap,
      ]),
    ];
  });

  return (
    <div className="draft">
      <Editor
        {...rest}
        className={`field-like ${multiline ? "tall" : ""}`}
        value={draft ?? value}
        extensions={all}
        onChange={(text) => {
          sent.current = null;
          setDraft(text);
          setError("");
        }}
      />
      {error && (
        <span className="hint error" role="alert">
          {error}
        </span>
      )}
    </div>
  );
}
