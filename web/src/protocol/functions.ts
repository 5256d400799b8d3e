// Functions across the folder.

import type { Path, Range } from "./basics";
import type { View } from "./workspace";

export interface PaletteEntry {
  /** As the file would call it: "upper", "names::full", "+", "if". */
  name: string;
  origin: "builtin" | "local" | "global";
  /** With `/` between levels. */
  group: string;
  library?: string;
  signature: string;
  comment: string;
  definition?: View;
}

/** Cut and paste is `move` or `regroup`; copy and paste is `copy`. A `library` is a prefix, or "local". */
export type Refactoring =
  | { do: "rename"; function: View; name: string }
  | { do: "delete"; function: View }
  | { do: "regroup"; function: View; group: string }
  | { do: "move"; function: View; library: string }
  | { do: "copy"; function: View; library?: string }
  /** `input` as written: "title" or "n: int = 1". */
  | { do: "addInput"; function: View; input: string }
  | { do: "removeInput"; function: View; input: string }
  | { do: "renameInput"; function: View; input: string; name: string }
  /** Several as one step of the history, such as for a whole group. */
  | { do: "all"; refactorings: Refactoring[] };

export interface Referrer {
  project: string;
  path: Path;
  line: number;
  /** The flow or sync, or the function, that holds the call. */
  flow: string;
  function: string;
  step: string;
  comment: string;
  /** Give it to `locate` for the view and the box. */
  range: Range;
  /** Only in `impact`. */
  via?: string[];
  field?: string;
  decidesRows?: boolean;
}
