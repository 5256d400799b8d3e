import type { Viewport } from "@xyflow/react";
import { useState, type ReactElement } from "react";
import type { Id, Link } from "../protocol";
import { labelOf, type Model, type Side } from "../state/model";
import { select, toggleSelected, useStore } from "../state/store";
import { openMenu } from "../ui/overlays";
import { canvasMenu } from "./gestures";
import { headHeight, inputOffset, shownInputs, type Place, type Point } from "./layout";
import { curve, router } from "./routes";
import { endOfSubtree, rowHeight, type Rows } from "./rows";

export interface Scene {
  model: Model;
  rows: Record<Side, Rows>;
  scroll: Record<Side, number>;
  lit: Set<Id>;
  width: number;
  height: number;
}

interface Props extends Scene {
  places: Map<Id, Place>;
  viewport: Viewport;
}

/** Where a link's end is on screen. The trees scroll by themselves, so their ends lie on the canvas's edges. */
function endOf({ model, rows, scroll, places, viewport, width }: Props, id: Id): Point | undefined {
  const thing = model.things.get(id);
  if (thing?.kind === "source" || thing?.kind === "target") {
    const line = rows[thing.kind].lineOf.get(id) ?? 0;
    return { x: thing.kind === "source" ? 0 : width, y: (line + 0.5) * rowHeight - scroll[thing.kind] };
  }
  const place = thing && "box" in thing ? places.get(thing.box.id) : undefined;
  if (!place) return undefined;
  const [x, y] =
    thing?.kind === "input"
      ? [0, inputOffset(shownInputs(thing.box).indexOf(thing.input))]
      : [place.width, headHeight / 2];
  return { x: (place.x + x) * viewport.zoom + viewport.x, y: (place.y + y) * viewport.zoom + viewport.y };
}

/** A band from the fields of the list that a loop reads to those of the list that it fills. */
function scopeOf({ model, rows, scroll, width, height }: Props, field: Id): string | undefined {
  const span = (side: Side, id: Id | undefined): [number, number] | undefined => {
    const line = rows[side].lineOf.get(id ?? "");
    const onScreen = (at: number): number => Math.max(-height, Math.min(2 * height, at * rowHeight - scroll[side]));
    return line === undefined ? undefined : [onScreen(line), onScreen(endOfSubtree(rows[side], line))];
  };
  const to = span("target", field);
  const from = span("source", model.linkTo.get(field)?.from) ?? to;
  if (!from || !to) return undefined;
  const half = width / 2;
  return `${curve({ x: 0, y: from[0] }, { x: width, y: to[0] })}V${to[1]}C${half} ${to[1]} ${half} ${from[1]} 0 ${from[1]}Z`;
}

function Wire({
  link,
  a,
  b,
  path,
  label,
  className,
}: {
  link: Link;
  path: string;
  a: Point;
  b: Point;
  label: string;
  className: string;
}): ReactElement {
  const [hovered, setHovered] = useState(false);
  const selected = useStore((state) => state.selection.includes(link.to));
  const value = useStore((state) => state.preview?.values[link.from]);

  const text = value === undefined || link.kind === "loop" ? "" : (value ?? "null");
  const shown = text.length > 28 ? `${text.slice(0, 27)}…` : text;
  return (
    <g
      className={`wire nopan ${className} ${selected ? "selected" : ""}`}
      data-to={link.to}
      role="img"
      aria-label={label}
    >
      <path d={path} />
      <path
        d={path}
        className="reach"
        onPointerEnter={() => setHovered(true)}
        onPointerLeave={() => setHovered(false)}
        onClick={(event) => (event.shiftKey ? toggleSelected : select)(link.to)}
        onContextMenu={(event) => {
          select(link.to);
          openMenu(event, canvasMenu());
        }}
      />
      {(hovered || selected) && shown && b.x - a.x > shown.length * 7 + 24 && (
        <text x={(a.x + b.x) / 2} y={(a.y + b.y) / 2 - 6}>
          {shown}
        </text>
      )}
    </g>
  );
}

/** Draws the links that have an end on screen, and the scopes of loops. */
export function Wires(props: Props): ReactElement {
  const { model, lit, viewport, width, height } = props;
  const onScreen = ({ y }: Point): boolean => y > 0 && y < height;
  const near = ({ x, y }: Point): Point => ({ x, y: Math.max(-60, Math.min(height + 60, y)) });
  const { zoom } = viewport;
  const boxes = [...props.places.values()].map((box) => ({
    x: box.x * zoom + viewport.x,
    y: box.y * zoom + viewport.y,
    width: box.width * zoom,
    height: box.height * zoom,
  }));
  const route = router(boxes.filter((box) => box.y < height && box.y + box.height > 0));
  const drawn = new Set<string>();
  const wires = model.canvas.links.flatMap((link) => {
    const [from, to] = [endOf(props, link.from), endOf(props, link.to)];
    if (!from || !to || !(onScreen(from) || onScreen(to))) return [];
    const [a, b] = [near(from), near(to)];
    const isLit = lit.has(link.from) && lit.has(link.to);
    // Links into a folded record, or off the screen, coincide.
    const course = [a.x, a.y, b.x, b.y, isLit, link.broken].join();
    if (drawn.has(course)) return [];
    drawn.add(course);
    const classes = [
      link.kind,
      link.broken && "broken",
      isLit && "lit",
      !(onScreen(from) && onScreen(to)) && "leaving",
    ];
    const label = `Link from ${labelOf(model, link.from)} to ${labelOf(model, link.to)}`;
    return (
      <Wire
        key={`${link.from} ${link.to}`}
        {...{ link, a, b, label }}
        path={route(a, b)}
        className={classes.filter(Boolean).join(" ")}
      />
    );
  });
  const transform = `scale(${1 / viewport.zoom}) translate(${-viewport.x}px, ${-viewport.y}px)`;
  return (
    <svg className={`wires ${lit.size > 1 ? "focused" : ""}`} width={width} height={height} style={{ transform }}>
      {model.canvas.loops.map(({ id, field }) => (
        <path key={id} className="scope" d={scopeOf(props, field)} />
      ))}
      {wires}
    </svg>
  );
}
