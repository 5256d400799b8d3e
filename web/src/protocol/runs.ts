// Previews and runs.

import type { Id, Path, Problem } from "./basics";
import type { SyncEvent } from "./canvas";

/** The text that stands in for a file source, by the source's name. */
export type Samples = Record<string, string>;
export type Params = Record<string, string>;

export interface Table {
  columns: { name: string; type: string }[];
  /** Lists and records are compact JSON. */
  rows: (string | null)[][];
  more: boolean;
}

export interface Preview {
  /** The first rows of the result. */
  table: Table;
  /** The same rows as the target's format spells them, if it is a text file. */
  output?: { format: string; text: string };
  /** For each column of `table`, the target field. */
  fields: Id[];
  /** The value of each source field, box and target field, for `record`. In a loop it is the first item's. */
  values: Record<Id, string | null>;
  /** How many records there are to choose from. */
  records: number;
  rejected: number;
  /** A source was too long to read whole. */
  partial?: boolean;
  /** Why there is no result, or no more of it. */
  problems: Problem[];
}

export interface TestResult {
  path: Path;
  title: string;
  line: number;
  verdict: "passed" | "failed" | "skipped";
  problems: (Problem & { details: string[] })[];
}

export interface RunStatus {
  state: "running" | "done" | "failed" | "cancelled";
  seconds: number;
  bytesRead: number;
  bytesTotal?: number;
  flows: {
    name: string;
    read: number;
    written: number;
    rejected: number;
    steps: { name: string; line: number; rows: number }[];
    /** Once done, or while following: the target's name and its latest text, and the same of the rejects. */
    target?: string;
    output?: string;
    rejects?: string;
  }[];
  problems: Problem[];
}

export interface SyncPlan {
  /** For `apply`. */
  id: number;
  insert: number;
  update: number;
  move: number;
  delete: number;
  /** The first thousand. */
  changes: {
    event: SyncEvent;
    key: string;
    attributes: { name: string; before: string | null; after: string | null }[];
  }[];
}
