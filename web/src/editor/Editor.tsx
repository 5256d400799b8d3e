import { defaultKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, type Extension } from "@codemirror/state";
import { EditorView, keymap, placeholder as showPlaceholder, tooltips } from "@codemirror/view";
import { useEffect, useEffectEvent, useLayoutEffect, useRef, type ReactElement } from "react";
import type { Problem, Range } from "../protocol";
import { difference } from "../state/textMerge";
import { colourMarks, colours, spotlight, spotlightMarks } from "./marks";

interface Props {
  label: string;
  value: string;
  className?: string;
  placeholder?: string;
  readOnly?: boolean;
  /** Read once, when the editor is made. */
  extensions?: Extension;
  /** Colours and problems. While it is absent, the last ones stay. */
  analysis?: { tokens: number[]; problems: Problem[] };
  /** Marked, and scrolled to. */
  highlight?: Range;
  onChange?: (text: string) => void;
}

const fromOutside = Annotation.define<boolean>();

export function Editor(props: Props): ReactElement {
  const { value, analysis, highlight, className } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useEffectEvent(() => props);

  useLayoutEffect(() => {
    const { value: doc, label, extensions = [], readOnly, placeholder } = latest();
    const view = new EditorView({
      doc,
      parent: host.current ?? undefined,
      extensions: [
        extensions,
        keymap.of(defaultKeymap.filter(({ key }) => key !== "Mod-Enter")),
        colours.field,
        spotlight.field,
        tooltips({ position: "fixed" }),
        placeholder ? showPlaceholder(placeholder) : [],
        EditorView.editable.of(!readOnly),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((one) => one.annotation(fromOutside)))
            latest().onChange?.(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    const shown = view?.state.doc.toString() ?? value;
    const text = value.replace(/\r\n?/g, "\n");
    if (shown !== text) view?.dispatch({ changes: difference(shown, text), annotations: fromOutside.of(true) });
  }, [value]);

  useEffect(() => {
    const view = editor.current;
    if (!view || !analysis) return;
    const { length } = view.state.doc;
    const diagnostics = analysis.problems.flatMap(({ range, severity, message, hint }) =>
      range
        ? {
            from: Math.min(range.from, length),
            to: Math.min(range.to, length),
            severity,
            message: hint ? `${message}\n${hint}` : message,
          }
        : [],
    );
    view.dispatch(setDiagnostics(view.state, diagnostics), {
      effects: colours.set(colourMarks(analysis.tokens, length)),
    });
  }, [analysis]);

  useEffect(() => {
    const view = editor.current;
    if (!view) return;
    const { length } = view.state.doc;
    view.dispatch({ effects: spotlight.set(spotlightMarks(view.hasFocus ? undefined : highlight, length)) });
    if (highlight && !view.hasFocus)
      view.dispatch({
        effects: EditorView.scrollIntoView(Math.min(highlight.from, length), {
          y: highlight.from === highlight.to ? "start" : "center",
        }),
      });
  }, [highlight]);

  return <div ref={host} className={`editor ${className ?? ""}`} />;
}
