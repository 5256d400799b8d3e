import type { Id } from "../protocol";
import type { FieldThing, Model, Side } from "../state/model";
import { matches } from "../ui/fields";

export const rowHeight = 24;

/** The lines of a tree, as far as it is open. */
export interface Rows {
  things: FieldThing[];
  /** For a field that is folded away or filtered out, the line of its nearest ancestor. */
  lineOf: Map<Id, number>;
  open: Set<Id>;
}

/** A tree with no more fields than this starts fully open. */
const smallTree = 60;

export function listRows(model: Model, side: Side, toggled: Record<Id, boolean>, query: string): Rows {
  const holdsLinked = new Set<FieldThing>();
  const holdsMatch = new Set<FieldThing>();
  let count = 0;
  function survey(thing: FieldThing): void {
    count++;
    const { id } = thing.field;
    const mark = (holders: Set<FieldThing>, from?: FieldThing): void => {
      for (let above = from; above && !holders.has(above); above = above.parent) holders.add(above);
    };
    if (model.linkTo.has(id) || model.linksFrom.has(id)) mark(holdsLinked, thing.parent);
    if (query && matches(query, thing.label)) mark(holdsMatch, thing);
    thing.children.forEach(survey);
  }
  model.roots[side].forEach(survey);

  const rows: Rows = { things: [], lineOf: new Map(), open: new Set() };
  function add(thing: FieldThing, hiddenAt?: number): void {
    const { id } = thing.field;
    const hidden =
      hiddenAt ??
      (query && thing.parent && !holdsMatch.has(thing) ? rows.lineOf.get(thing.parent.field.id) : undefined);
    const line = hidden ?? rows.things.push(thing) - 1;
    rows.lineOf.set(id, line);
    const byDefault = !!thing.field.children && (thing.depth === 0 || count <= smallTree || holdsLinked.has(thing));
    const open = hidden === undefined && (query && thing.children.length ? true : (toggled[id] ?? byDefault));
    if (open) rows.open.add(id);
    for (const child of thing.children) add(child, open ? undefined : line);
  }
  model.roots[side].forEach((root) => add(root));
  return rows;
}

/** The line after the last of a field's open descendants. */
export function endOfSubtree({ things }: Rows, line: number): number {
  const depth = things[line]?.depth ?? 0;
  let end = line + 1;
  while ((things[end]?.depth ?? 0) > depth) end++;
  return end;
}
