// Completion, signatures and documentation, all answered by the server.
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { StateEffect, StateField, type EditorState, type Extension } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import type { Cursor } from "../protocol";
import { request } from "../state/api";
import { inTurn } from "../state/session";

/** Says which place an offset of the editor is. */
export type Locator = (state: EditorState, offset: number) => Cursor;

function element(tag: string, className: string, ...children: (string | Node)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function card(code: (string | Node)[], documentation = ""): HTMLElement {
  return element("div", "doc-card", element("code", "", ...code), element("p", "", documentation));
}

function completion(locate: Locator): Extension {
  async function suggest(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/[\p{L}_.$@]$|::$/u)) return null;
    const answer = await inTurn(() => request("complete", locate(context.state, context.pos))).catch(() => null);
    if (!answer) return null;
    const options = answer.suggestions.map(({ kind, text, detail, documentation }, index) => ({
      label: text,
      type: kind.toLowerCase(),
      detail,
      info: documentation || undefined,
      boost: Math.max(-99, 20 - index),
    }));
    return { from: Math.min(answer.range.from, context.pos), options, validFor: /^[\p{L}\d_]*$/u };
  }
  return [
    autocompletion({ override: [suggest], icons: false, interactionDelay: 0 }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
  ];
}

const setSignature = StateEffect.define<Tooltip | null>();
const signatureField = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { effects, changes }) {
    const set = effects.find((effect) => effect.is(setSignature));
    return set
      ? set.value
      : tooltip && changes.empty
        ? tooltip
        : tooltip && { ...tooltip, pos: changes.mapPos(tooltip.pos) };
  },
  provide: (field) => showTooltip.from(field),
});

function signatures(locate: Locator): Extension {
  async function look(view: EditorView): Promise<void> {
    const { doc, selection } = view.state;
    const pos = selection.main.head;
    const found = view.hasFocus
      ? await inTurn(() => request("signature", locate(view.state, pos))).catch(() => null)
      : null;
    if (view.state.doc !== doc || !view.dom.isConnected) return;
    const { signature, documentation, parameters = [], active = -1 } = found ?? {};
    if (!signature || !view.hasFocus) return view.dispatch({ effects: setSignature.of(null) });
    const name = parameters[active] ?? "";
    const at = name ? signature.indexOf(name, signature.indexOf("(")) : -1;
    const code =
      at < 0 ? [signature] : [signature.slice(0, at), element("b", "", name), signature.slice(at + name.length)];
    view.dispatch({
      effects: setSignature.of({
        pos,
        above: true,
        create: () => ({ dom: card(code, documentation?.split("\n")[0]) }),
      }),
    });
  }
  const listener = EditorView.updateListener.of(({ view, state, transactions, selectionSet, focusChanged }) => {
    const typing = transactions.some((one) => one.isUserEvent("input"));
    if (typing || (state.field(signatureField) && (selectionSet || focusChanged)))
      queueMicrotask(() => void look(view));
  });
  return [signatureField, listener];
}

function hovering(locate: Locator): Extension {
  return hoverTooltip(async (view, offset) => {
    const {
      range,
      code = "",
      documentation,
    } = await request("hover", locate(view.state, offset)).catch(() => ({
      range: undefined,
      code: "",
      documentation: "",
    }));
    return range
      ? { pos: range.from, end: range.to, above: true, create: () => ({ dom: card([code], documentation) }) }
      : null;
  });
}

export function assistance(locate: Locator): Extension {
  return [completion(locate), signatures(locate), hovering(locate)];
}
