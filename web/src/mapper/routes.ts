import type { Place, Point } from "./layout";

const clearance = 7;
/** Links that share a lane stand this far apart. */
const laneWidth = 4;
const longestDetour = 110;
const samples = [0.2, 0.3, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7, 0.8];

function bend(a: Point, b: Point): string {
  const pull = Math.max(Math.abs(b.x - a.x) / 2, 12);
  return `C${a.x + pull} ${a.y} ${b.x - pull} ${b.y} ${b.x} ${b.y}`;
}

export function curve(a: Point, b: Point): string {
  return `M${a.x} ${a.y}${bend(a, b)}`;
}

function crosses(a: Point, b: Point, box: Place): boolean {
  return samples.some((t) => {
    const x = a.x + (b.x - a.x) * (1.5 * t * (1 - t) + t ** 3);
    const y = a.y + (b.y - a.y) * t * t * (3 - 2 * t);
    return (
      x > box.x - clearance &&
      x < box.x + box.width + clearance &&
      y > box.y - clearance &&
      y < box.y + box.height + clearance
    );
  });
}

/** Leads links around boxes where there is a way nearby, since one that passes behind a box seems to end in it. */
export function router(boxes: Place[]): (a: Point, b: Point) => string {
  const taken: number[] = [];
  return (a, b) => {
    const between = boxes.filter(({ x, width }) => x > a.x && x + width < b.x);
    if (!between.some((box) => crosses(a, b, box))) return curve(a, b);
    const detour = (y: number): number => Math.abs(y - a.y) + Math.abs(y - b.y) - Math.abs(a.y - b.y);
    const isFree = (y: number): boolean =>
      between.every((box) => y < box.y - 2 || y > box.y + box.height + 2) &&
      taken.every((other) => Math.abs(other - y) >= laneWidth);
    const beside = [0, laneWidth, 2 * laneWidth].flatMap((more) =>
      between.flatMap(({ y, height }) => [y - clearance - more, y + height + clearance + more]),
    );
    const [lane] = [b.y, a.y, ...beside]
      .filter((y) => detour(y) <= longestDetour && isFree(y))
      .sort((one, other) => Math.round(detour(one) - detour(other)));
    if (lane === undefined) return curve(a, b);
    taken.push(lane);
    const left = Math.min(...between.map(({ x }) => x));
    const right = Math.max(...between.map(({ x, width }) => x + width));
    return `${curve(a, { x: left, y: lane })}H${right}${bend({ x: right, y: lane }, b)}`;
  };
}
