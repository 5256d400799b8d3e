// The workspace and its documents.

import type { Id, Path, Problem, Range } from "./basics";
import type { Canvas } from "./canvas";

/** What one canvas shows. */
export interface View {
  path: Path;
  kind: "flow" | "sync" | "function";
  name: string;
  /** The step whose own canvas is shown. Absent for the last: the `map`, a function's result, or a sync's rules. */
  step?: Id;
}

export interface FileEntry {
  path: Path;
  kind: "script" | "library" | "data" | "schema";
  /** The folder of its `tenon.toml`. */
  project?: Path;
  prefix?: string;
  dirty?: boolean;
  views?: View[];
}

export interface Workspace {
  name: string;
  /** True for the sample workspace, which is a temporary copy. */
  sample: boolean;
  projects: Path[];
  files: FileEntry[];
}

export interface Declared {
  name: string;
  /** "csv", "table", "postgres"… */
  endpoint: string;
  /** A file's path as written, or a table's name. Never a connection's address. */
  location?: string;
  range: Range;
}

export interface Document {
  path: Path;
  /** With LF line ends. The server keeps the file's own. Passwords written in it are masked, and kept. */
  text: string;
  revision: number;
  dirty: boolean;
  /** Set while the file on disk has changed under unsaved edits: its text there, or null if it is gone. */
  disk?: string | null;
  problems: Problem[];
  /** For colouring the text pane: triples of from, to and an index into `tokenClasses`. */
  tokens: number[];
  views: View[];
  sources: Declared[];
  targets: Declared[];
  connections: Declared[];
  params: { name: string; type: string; default?: string }[];
  tests: string[];
  library?: { prefix: string; requires: string[]; comment: string };
}

export const tokenClasses = ["keyword", "string", "number", "comment", "type", "function", "field", "param"] as const;

export interface Status {
  /** Grows with every change to any script, from the page or on disk. Fetch what is shown again when it differs. */
  generation: number;
  dirty: Path[];
  conflicts: Path[];
  /** What `undo` and `redo` would take back or repeat, such as "Link name". */
  undo?: string;
  redo?: string;
}

/** The answer to everything that changes text. */
export interface Changed {
  status: Status;
  changed: Path[];
  /** The file that the request named, or else the first that changed. */
  document?: Document;
  /** After a gesture that had a view: its new canvas, unless the view is gone. */
  canvas?: Canvas;
  /** What was made or moved, to select. */
  select?: Id[];
  /** What was made or renamed, to open. */
  open?: View;
  /** Nothing changed, as the link's types differ. Send the `link` again with one of these as `convert`. */
  offers?: { convert: string; label: string }[];
}
