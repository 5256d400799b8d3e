// Dragging a link or a palette entry. What it can land on says so with `data-from`, `data-to` or `data-canvas`.
import type { PointerEvent as ReactPointerEvent } from "react";
import { create } from "zustand";
import type { Id } from "../protocol";
import { addBox, chooseBox, link } from "./gestures";
import type { Point } from "./layout";

/** One end of a link that lacks the other, or a function. */
export type Cargo = { from: Id } | { to: Id } | { function: string };

interface Dragging {
  drag: { cargo: Cargo; start: Point; now: Point } | null;
  /** A link begun by a click or a key, which the next click or Enter on an input ends. */
  pending: Id | null;
}

export const useDragging = create<Dragging>(() => ({ drag: null, pending: null }));

const threshold = 4;

function landingAt(cargo: Cargo, { x, y }: Point): HTMLElement | null {
  const selector = "to" in cargo ? "[data-from], [data-canvas]" : "[data-to], [data-canvas]";
  return document.elementFromPoint(x, y)?.closest<HTMLElement>(selector) ?? null;
}

function drop(cargo: Cargo, { dataset: { from, to } }: HTMLElement): void {
  if ("function" in cargo) void addBox(cargo.function, { to });
  else if ("from" in cargo && to !== undefined) void link(cargo.from, to);
  else if ("to" in cargo && from !== undefined) void link(from, cargo.to);
  else chooseBox(cargo);
}

export function beginDrag(event: ReactPointerEvent, cargo: Cargo): void {
  if (event.button !== 0) return;
  event.stopPropagation();
  const origin = event.currentTarget;
  const pressed = { x: event.clientX, y: event.clientY };
  const port = (origin.querySelector(".port") ?? origin).getBoundingClientRect();
  const start = { x: port.x + port.width / 2, y: port.y + port.height / 2 };
  const listening = new AbortController();
  let landing: HTMLElement | null = null;

  function move({ clientX: x, clientY: y }: PointerEvent): void {
    if (!useDragging.getState().drag && Math.hypot(x - pressed.x, y - pressed.y) < threshold) return;
    useDragging.setState({ drag: { cargo, start, now: { x, y } } });
    const under = landingAt(cargo, { x, y });
    if (under === landing) return;
    landing?.removeAttribute("data-landing");
    landing = under?.matches(":not([data-canvas])") && under.contains(origin) ? null : under;
    landing?.setAttribute("data-landing", "");
  }
  function end(): void {
    listening.abort();
    landing?.removeAttribute("data-landing");
    useDragging.setState({ drag: null });
  }
  const { signal } = listening;
  addEventListener("pointermove", move, { signal });
  addEventListener("pointercancel", end, { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && end(), { signal });
  addEventListener(
    "pointerup",
    () => {
      end();
      if (landing) drop(cargo, landing);
    },
    { signal },
  );
}

export function beginLink(from: Id | null): void {
  useDragging.setState({ pending: from });
}

/** False if no link was begun. */
export function endLink(to: Id): boolean {
  const { pending } = useDragging.getState();
  if (pending === null) return false;
  beginLink(null);
  void link(pending, to);
  return true;
}
