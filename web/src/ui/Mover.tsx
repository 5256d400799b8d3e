import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "./Button";

/** The buttons that move one item of a list. */
export function Mover({
  what,
  index,
  count,
  onMove,
}: {
  what: string;
  index: number;
  count: number;
  onMove: (by: number) => unknown;
}): ReactElement {
  return (
    <>
      <IconButton icon={ArrowUp} label={`Move ${what} up`} disabled={index === 0} onClick={() => onMove(-1)} />
      <IconButton
        icon={ArrowDown}
        label={`Move ${what} down`}
        disabled={index === count - 1}
        onClick={() => onMove(1)}
      />
    </>
  );
}
