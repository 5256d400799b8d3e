import type { Box, Id, Input } from "../protocol";
import type { Model } from "../state/model";
import { rowHeight, type Rows } from "./rows";

export const headHeight = 24;
export const inputHeight = 18;
const valueHeight = 20;
const rowGap = 14;
const leastColumnGap = 26;
const leastZoom = 0.7;

export interface Point {
  x: number;
  y: number;
}

export interface Place extends Point {
  width: number;
  height: number;
}

export interface Layout {
  places: Map<Id, Place>;
  /** For each line of the target, the height on the canvas that goes with it when it scrolls. */
  anchors: number[];
  /** At which the columns fit. */
  zoom: number;
}

/** Of the optional inputs that are not set, a box shows only the first. The inspector has them all. */
export function shownInputs({ inputs }: Box): Input[] {
  const spare = inputs.filter(({ optional, text }) => optional && text === undefined).slice(1);
  return inputs.filter((input) => !spare.includes(input));
}

export function inputOffset(index: number): number {
  return headHeight + inputHeight * (index + 0.5);
}

function sizeOf(box: Box, least: number): { width: number; height: number } {
  const title = box.title.length + (box.name ? box.name.length + 2 : 0);
  const inputs = shownInputs(box).map(({ name, literal, text = "" }) => name.length + (literal ? text.length + 1 : 0));
  const width = Math.min(
    176,
    Math.max(box.kind === "constant" ? 48 : least, title * 7 + 30, Math.max(0, ...inputs) * 6.4 + 26),
  );
  return {
    width: Math.round(width),
    height: headHeight + shownInputs(box).length * inputHeight + (box.kind === "constant" ? 0 : valueHeight),
  };
}

/** Columns count from the target: a box stands one to the left of the leftmost box that it feeds. */
function columnsOf({ canvas, linksFrom, things }: Model): Map<Id, number> {
  const columns = new Map<Id, number>();
  for (const box of [...canvas.boxes].reverse()) {
    const fed = (linksFrom.get(box.id) ?? []).map(({ to }) => things.get(to));
    columns.set(
      box.id,
      Math.max(0, ...fed.map((thing) => (thing?.kind === "input" ? (columns.get(thing.box.id) ?? 0) + 1 : 0))),
    );
  }
  return columns;
}

/** Places each box level with what it feeds, or else as little below that as there is room. */
export function layOut(model: Model, target: Rows, width: number): Layout {
  const columns = columnsOf(model);
  // Where there is room, boxes grow to show more of their values.
  const least = Math.max(92, Math.min(136, width / (Math.max(0, ...columns.values()) + 1) - 72));
  const widths: number[] = [];
  for (const box of model.canvas.boxes) {
    const column = columns.get(box.id) ?? 0;
    widths[column] = Math.max(widths[column] ?? 0, sizeOf(box, least).width);
  }
  const total = widths.reduce((sum, one) => sum + one, 0);
  const zoom = Math.max(leastZoom, Math.min(1, width / (total + leastColumnGap * (widths.length + 1))));
  const gap = Math.max(leastColumnGap, (width / zoom - total) / (widths.length + 1));
  let edge = width / zoom;
  const lefts = widths.map((one) => (edge -= gap + one));

  const places = new Map<Id, Place>();
  const floors: number[] = [];
  function place(id: Id | undefined, level: number): number {
    const thing = id === undefined ? undefined : model.things.get(id);
    if (thing?.kind !== "box" || places.has(thing.box.id)) return level;
    const { box } = thing;
    const column = columns.get(box.id) ?? 0;
    const size = sizeOf(box, least);
    const y = Math.max(level - headHeight / 2, floors[column] ?? rowGap);
    places.set(box.id, { ...size, x: Math.round((lefts[column] ?? 0) + ((widths[column] ?? 0) - size.width) / 2), y });
    floors[column] = y + size.height + rowGap;
    shownInputs(box).forEach((input, index) =>
      place(model.linkTo.get(input.id)?.from, y + inputOffset(index) - headHeight),
    );
    return y + headHeight / 2;
  }

  const feeders = target.things.map((): Id[] => []);
  for (const { from, to } of model.canvas.links) feeders[target.lineOf.get(to) ?? -1]?.push(from);
  let drift = 0;
  const anchors = feeders.map((ids, line) => {
    const level = ((line + 0.5) * rowHeight) / zoom;
    for (const id of ids) drift = Math.max(drift, place(id, level + drift) - level);
    return (line * rowHeight) / zoom + drift;
  });
  for (const box of [...model.canvas.boxes].reverse()) place(box.id, 0);
  return { places, anchors, zoom };
}
