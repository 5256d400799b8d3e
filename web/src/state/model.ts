import type { Box, Canvas, Field, Id, Input, Link, Loop, Range, Step, View } from "../protocol";

export type Side = "source" | "target";

export interface FieldThing {
  kind: Side;
  field: Field;
  parent?: FieldThing;
  children: FieldThing[];
  depth: number;
  /** The names from the root down. */
  label: string;
}

export type Thing =
  | FieldThing
  | { kind: "box"; box: Box }
  | { kind: "input"; input: Input; box: Box }
  | { kind: "step"; step: Step; loop?: Loop }
  | { kind: "loop"; loop: Loop };

/** A canvas, indexed for drawing. */
export interface Model {
  canvas: Canvas;
  things: Map<Id, Thing>;
  roots: Record<Side, FieldThing[]>;
  linkTo: Map<Id, Link>;
  linksFrom: Map<Id, Link[]>;
  loopOf: Map<Id, Loop>;
}

/** `loaded` has the children of the fields that open lazily. */
export function indexCanvas(canvas: Canvas, loaded: Record<Id, Field[]>): Model {
  const things = new Map<Id, Thing>();
  function addField(kind: Side, field: Field, parent?: FieldThing): FieldThing {
    const named = parent && (kind === "source" || parent.parent);
    const label = named ? `${parent.label}.${field.name}` : field.name;
    const thing: FieldThing = { kind, field, parent, label, children: [], depth: parent ? parent.depth + 1 : 0 };
    things.set(field.id, thing);
    const children = field.children ?? (field.expandable ? loaded[field.id] : undefined) ?? [];
    thing.children = children.map((child) => addField(kind, child, thing));
    return thing;
  }
  for (const step of canvas.steps) things.set(step.id, { kind: "step", step });
  for (const loop of canvas.loops) {
    things.set(loop.id, { kind: "loop", loop });
    for (const step of loop.steps) things.set(step.id, { kind: "step", step, loop });
  }
  for (const box of canvas.boxes) {
    things.set(box.id, { kind: "box", box });
    for (const input of box.inputs) things.set(input.id, { kind: "input", input, box });
  }
  const roots = {
    source: canvas.sources.map((field) => addField("source", field)),
    target: [addField("target", canvas.target)],
  };
  const linksFrom = new Map<Id, Link[]>();
  for (const link of canvas.links) {
    const links = linksFrom.get(link.from) ?? [];
    links.push(link);
    linksFrom.set(link.from, links);
  }
  const linkTo = new Map(canvas.links.map((link) => [link.to, link]));
  return { canvas, things, roots, linkTo, linksFrom, loopOf: new Map(canvas.loops.map((loop) => [loop.field, loop])) };
}

export function isField(thing: Thing | undefined): thing is FieldThing {
  return thing?.kind === "source" || thing?.kind === "target";
}

export function withDescendants(thing: FieldThing): FieldThing[] {
  return [thing, ...thing.children.flatMap(withDescendants)];
}

export function labelOf(model: Model, id: Id): string {
  const thing = model.things.get(id);
  if (isField(thing)) return thing.label;
  if (thing?.kind === "box") return thing.box.name ?? thing.box.title;
  if (thing?.kind === "input") return `${thing.input.name} of ${thing.box.title}`;
  return "";
}

export function rangeOf(thing: Thing | undefined): Range | undefined {
  if (isField(thing)) return thing.field.range;
  if (thing?.kind === "step") return thing.step.range;
  return thing && "box" in thing ? thing.box.range : undefined;
}

/** Everything that feeds the given things, and everything that they feed. */
export function pathThrough(model: Model, ids: Id[]): Set<Id> {
  const before = new Set<Id>();
  const after = new Set<Id>();
  function back(id: Id): void {
    if (before.has(id)) return;
    before.add(id);
    const thing = model.things.get(id);
    const link = model.linkTo.get(id);
    if (link) back(link.from);
    if (thing?.kind === "box") thing.box.inputs.forEach((input) => back(input.id));
    if (thing?.kind === "target" && thing.parent) thing.children.forEach((child) => back(child.field.id));
    if (thing?.kind === "loop") back(thing.loop.field);
  }
  function forth(id: Id): void {
    if (after.has(id)) return;
    after.add(id);
    const thing = model.things.get(id);
    if (thing?.kind === "input") forth(thing.box.id);
    model.linksFrom.get(id)?.forEach((link) => forth(link.to));
  }
  ids.forEach(back);
  ids.forEach(forth);
  return new Set([...before, ...after]);
}

export function sameView(a: View | null | undefined, b: View | null | undefined): boolean {
  return !!a && !!b && a.path === b.path && a.kind === b.kind && a.name === b.name;
}

export function viewKey({ path, kind, name, step }: View): string {
  return JSON.stringify([path, kind, name, step]);
}
