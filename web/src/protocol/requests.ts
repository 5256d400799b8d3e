import type { Id, Path, Problem, Range } from "./basics";
import type { Canvas, Field, Product } from "./canvas";
import type { PaletteEntry, Refactoring, Referrer } from "./functions";
import type { Gesture, Proposal } from "./gestures";
import type { Params, Preview, RunStatus, Samples, SyncPlan, TestResult } from "./runs";
import type { Changed, Document, Status, View, Workspace } from "./workspace";

type None = Record<string, never>;

/** A place in a file. With `draft`, the place is in an expression that is being typed in the stead of `range`. */
export interface Cursor {
  path: Path;
  offset: number;
  draft?: Draft;
}

/** `id` is as for `setExpression`; without it, the expression is new. Offsets and ranges are then within `text`. */
export interface Draft {
  view: View;
  id?: Id;
  text: string;
}

export interface Requests {
  workspace: { ask: None; answer: Workspace };
  /** Looks at the disk. Ask about once a second. */
  status: { ask: None; answer: Status };
  document: { ask: { path: Path }; answer: Document };
  /** Typing. Changes that follow each other closely are one step of the history. */
  setText: { ask: { path: Path; revision: number; text: string }; answer: Changed };
  /** A script or library is unsaved at first. A project's folder is made at once. */
  create: { ask: { kind: "script" | "library" | "project"; path: Path; prefix?: string }; answer: Changed };
  /** Stores a dropped file, of 16 MiB at most. A name that is taken gets a number. */
  upload: { ask: { path: Path; base64: string }; answer: { path: Path } };
  /** Saves every unsaved file, or none. */
  save: { ask: None; answer: Changed };
  /** Ends a conflict. Taking the disk's text can be undone. */
  resolve: { ask: { path: Path; keep: "mine" | "disk" }; answer: Changed };
  undo: { ask: None; answer: Changed };
  redo: { ask: None; answer: Changed };

  canvas: { ask: { view: View }; answer: Canvas };
  children: { ask: { view: View; id: Id }; answer: { fields: Field[] } };
  /** What is drawn for a place in the text. */
  locate: { ask: { path: Path; offset: number }; answer: { view?: View; id?: Id } };
  gesture: { ask: { path: Path; revision: number; view?: View; gesture: Gesture }; answer: Changed };
  /** For target fields that have no link; with `from` and `to`, only below those. Accept them with `linkAll`. */
  proposeLinks: { ask: { view: View; from?: Id; to?: Id }; answer: { proposals: Proposal[] } };
  /** For the clipboard. To cut, `delete` afterwards. */
  copy: { ask: { view: View; ids: Id[] }; answer: { text: string } };
  tables: { ask: { path: Path; connection: string }; answer: { tables: string[] } };

  complete: {
    ask: Cursor;
    answer: { range: Range; suggestions: { kind: string; text: string; detail: string; documentation: string }[] };
  };
  signature: {
    ask: Cursor;
    answer: { signature?: string; documentation?: string; parameters?: string[]; active?: number };
  };
  hover: { ask: Cursor; answer: { range?: Range; code?: string; documentation?: string } };
  checkDraft: { ask: Draft; answer: { type: string; problems: Problem[]; tokens: number[] } };

  palette: { ask: { path: Path }; answer: { entries: PaletteEntry[] } };
  refactor: { ask: Refactoring; answer: Changed };
  /** `name` as in the palette. With `definition`, only the uses of that very function. */
  referrers: { ask: { name: string; definition?: View }; answer: { referrers: Referrer[] } };
  impact: { ask: { name: string; definition?: View }; answer: { referrers: Referrer[] } };
  exportLibraries: { ask: { prefixes: string[] }; answer: { bundle: string; prefixes: string[] } };
  importLibraries: { ask: { bundle: string; force?: boolean }; answer: Changed };

  /** The start of a source's file. For other sources it is JSON lines, and cannot be edited. */
  sample: { ask: { path: Path; source: string }; answer: { format: string; text: string; editable: boolean } };
  /** Uses the unsaved text, and writes to no target. `record` counts from 0. `inputs` are a function's, as written. */
  preview: {
    ask: { view: View; record?: number; samples?: Samples; params?: Params; inputs?: Record<string, string> };
    answer: Preview;
  };
  test: { ask: { path: Path }; answer: { results: TestResult[]; problems: Problem[] } };
  sql: { ask: { view: View; product: Product }; answer: { sql?: string; problems: Problem[] } };
  /** Saves first. With no `flow` it runs the whole script. One run at a time. */
  run: { ask: { path: Path; flow?: string; params?: Params }; answer: RunStatus };
  runStatus: { ask: None; answer: RunStatus };
  cancel: { ask: None; answer: RunStatus };
  plan: { ask: { view: View; params?: Params; allowDeletes?: number }; answer: SyncPlan };
  /** Applies exactly that plan, or refuses if its entries have changed since. */
  apply: { ask: { id: number }; answer: { applied: number } };
}
