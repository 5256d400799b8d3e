/** Relative to the served folder, with `/`. The folder itself is "". */
export type Path = string;

/**
 * Names a field, box, input, step, loop, rule or action of one canvas. It is opaque, unique in its canvas, and made from
 * the thing's place, so it stays the same across edits elsewhere.
 */
export type Id = string;

/** Offsets in UTF-16 units into `Document.text`, as CodeMirror counts them. */
export interface Range {
  from: number;
  to: number;
}

export interface Refusal {
  error: {
    code: string;
    message: string;
    hint?: string;
    /** `stale`: the revision is old, so fetch again. `conflict`: a file changed on disk; see `Document.disk`. */
    reason?: "stale" | "conflict";
  };
}

export interface Problem {
  severity: "error" | "warning";
  code: string;
  message: string;
  hint?: string;
  path?: Path;
  line?: number;
  range?: Range;
  /** For a bad record or a failed run: the field to blame, and the chain of places in the script. */
  field?: string;
  trace?: string;
}
