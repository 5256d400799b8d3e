import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, type DecorationSet } from "@codemirror/view";
import { tokenClasses, type Range } from "../protocol";

/** Decorations that come from outside, and move with the text until the next arrive. */
function decorationLayer(): {
  field: StateField<DecorationSet>;
  set: (marks: DecorationSet) => StateEffect<DecorationSet>;
} {
  const effect = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) => effects.find((one) => one.is(effect))?.value ?? marks.map(changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  return { field, set: (marks) => effect.of(marks) };
}

export const colours = decorationLayer();
export const spotlight = decorationLayer();

const tokenMarks = tokenClasses.map((name) => Decoration.mark({ class: `token-${name}` }));
const spotlightMark = Decoration.mark({ class: "spotlight" });

export function colourMarks(tokens: number[], length: number): DecorationSet {
  const marks = [];
  for (let at = 0; at < tokens.length; at += 3) {
    const [from = 0, to = 0, kind = 0] = tokens.slice(at, at + 3);
    const mark = tokenMarks[kind];
    if (mark && from < to && to <= length) marks.push(mark.range(from, to));
  }
  return Decoration.set(marks, true);
}

export function spotlightMarks(range: Range | undefined, length: number): DecorationSet {
  return range && range.from < range.to && range.to <= length
    ? Decoration.set(spotlightMark.range(range.from, range.to))
    : Decoration.none;
}
