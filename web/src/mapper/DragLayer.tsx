import type { ReactElement } from "react";
import { useDragging } from "./drag";
import { curve } from "./routes";

/** What follows the pointer. It is apart from the canvas, which a drag so never redraws. */
export function DragLayer(): ReactElement | null {
  const drag = useDragging((state) => state.drag);
  if (!drag) return null;
  const { cargo, start, now } = drag;
  if ("function" in cargo) {
    return (
      <div className="drag-chip" style={{ transform: `translate(${now.x + 10}px, ${now.y + 6}px)` }}>
        {cargo.function}
      </div>
    );
  }
  return (
    <svg className="drag-line">
      <path d={"from" in cargo ? curve(start, now) : curve(now, start)} />
      <circle cx={now.x} cy={now.y} r={3.5} />
    </svg>
  );
}
