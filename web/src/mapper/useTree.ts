import { useMemo, useState } from "react";
import type { Id } from "../protocol";
import { isField, type FieldThing, type Model, type Side } from "../state/model";
import { loadChildren, reporting } from "../state/session";
import { listRows, rowHeight, type Rows } from "./rows";

export interface Tree {
  rows: Rows;
  scroll: number;
  query: string;
  setQuery: (query: string) => void;
  onScroll: (top: number) => void;
  onToggle: (thing: FieldThing, open: boolean) => void;
}

/** What is open, filtered and scrolled in one tree. A new selection scrolls its path into view. */
export function useTree(model: Model, side: Side, selection: Id[], lit: Set<Id>, height: number): Tree {
  const [toggled, setToggled] = useState<Record<Id, boolean>>({});
  const [query, setQuery] = useState("");
  const [wanted, onScroll] = useState(0);
  const rows = useMemo(() => listRows(model, side, toggled, query), [model, side, toggled, query]);
  const scroll = Math.min(wanted, Math.max(0, (rows.things.length + 1) * rowHeight - height));

  const [revealed, setRevealed] = useState("");
  if (revealed !== selection.join() && height > 0) {
    setRevealed(selection.join());
    const own = selection.filter((id) => rows.lineOf.has(id));
    const tops = (own.length ? own : [...lit])
      .flatMap((id) => rows.lineOf.get(id) ?? [])
      .map((line) => line * rowHeight);
    const [top] = tops;
    if (top !== undefined && !tops.some((one) => one >= scroll && one + rowHeight <= scroll + height)) {
      const adjacent = own.length > 0 && top > scroll - 2 * rowHeight && top < scroll + height + rowHeight;
      onScroll(Math.max(0, !adjacent ? top - height / 3 : top < scroll ? top : top + rowHeight - height));
    }
  }

  function onToggle({ field }: FieldThing, open: boolean): void {
    setToggled({ ...toggled, [field.id]: open });
    const thing = model.things.get(field.id);
    if (open && field.expandable && isField(thing) && thing.children.length === 0)
      void reporting(loadChildren(field.id));
  }

  return { rows, scroll, query, setQuery, onScroll, onToggle };
}
