import { ChangeSet, Text } from "@codemirror/state";

/** The one replacement that turns `before` into `after`. */
export function difference(before: string, after: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(before.length, after.length);
  let from = 0;
  while (from < shorter && before[from] === after[from]) from++;
  let tail = 0;
  while (tail < shorter - from && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}

/** Keeps both what was typed and what changed elsewhere in the same moment. */
export function mergeTexts(base: string, mine: string, theirs: string): string {
  if (theirs === base || theirs === mine) return mine;
  const typed = ChangeSet.of(difference(base, mine), base.length);
  const arrived = ChangeSet.of(difference(base, theirs), base.length);
  return typed
    .map(arrived)
    .apply(Text.of(theirs.split("\n")))
    .toString();
}
