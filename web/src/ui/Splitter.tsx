import type { ReactElement } from "react";

interface Props {
  label: string;
  /** The side of the pane that it sits on. */
  side: "left" | "right" | "top";
  size: number;
  min: number;
  max: number;
  onResize: (size: number) => void;
}

export function Splitter({ label, side, size, min, max, onResize }: Props): ReactElement {
  const sign = side === "right" ? 1 : -1;
  const move = (by: number): void => onResize(Math.max(min, Math.min(max, size + sign * by)));
  return (
    <div
      className={`splitter ${side}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={side === "top" ? "horizontal" : "vertical"}
      aria-valuenow={size}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        const { x, y, width, height } = event.currentTarget.getBoundingClientRect();
        move(Math.round(side === "top" ? event.clientY - y - height / 2 : event.clientX - x - width / 2));
      }}
      onKeyDown={({ key }) => {
        if (key === "ArrowLeft" || key === "ArrowUp") move(-24);
        if (key === "ArrowRight" || key === "ArrowDown") move(24);
      }}
    />
  );
}
