// The canvas. Links run from a source field or a box, to a box's input or a target field.

import type { Id, Problem, Range } from "./basics";
import type { View } from "./workspace";

export interface Field {
  id: Id;
  name: string;
  /** "decimal(9, 2)", "record", "list", "[text]"; "" if unknown. */
  type: string;
  shape: "value" | "record" | "list";
  required?: boolean;
  /** Absent while `expandable`: ask with `children`. A list's children are the fields of its items. */
  children?: Field[];
  expandable?: boolean;
  /** It is linked, but its shape does not have it. Drawn in red. */
  missing?: boolean;
  /** `addField` works on it, and `renameField`, `setFieldType` and `removeField` on its children. */
  editable?: boolean;
  /** For a root: where it comes from or goes, such as "orders.csv". */
  detail?: string;
  /** For a root of the sources: the declared source that it reads, for `sample`. */
  source?: string;
  /** For a target field that is set: its expression. */
  text?: string;
  comment?: string;
  range?: Range;
  problems?: Problem[];
}

export interface Input {
  id: Id;
  name: string;
  type?: string;
  comment?: string;
  /** It may be left out. */
  optional?: boolean;
  /** The expression that it has, unless that is `null`. */
  text?: string;
  /** Its expression is a literal, which is shown in place and has no link. */
  literal?: boolean;
  choices?: string[];
}

/** Its one output has the box's own id. */
export interface Box {
  id: Id;
  kind: "function" | "operator" | "condition" | "constant" | "variable" | "field" | "list" | "record" | "expression";
  /** "names::full", "+", "if", or a constant as written. */
  title: string;
  /** The name of the `let` that holds it. */
  name?: string;
  inputs: Input[];
  type: string;
  text: string;
  range: Range;
  comment?: string;
  /** Its output goes nowhere. It is kept as a comment, so it cannot break a run. */
  loose?: boolean;
  /** The innermost loop that it is in. */
  loop?: Id;
  /** For a user's function: its own canvas, if it is in the folder. */
  definition?: View;
  problems?: Problem[];
}

export interface Link {
  from: Id;
  /** An input or field has one link at most, so this also names the link. */
  to: Id;
  /** `loop`: a list to a list. `spread`: all of a record's fields. `key`: an equality of a join. */
  kind: "value" | "loop" | "spread" | "key";
  /** Its source is missing, or its type does not fit. Drawn in red. */
  broken?: boolean;
}

/** A nested query that fills a list of the target. */
export interface Loop {
  id: Id;
  /** The target field that it fills. */
  field: Id;
  variable: string;
  parent?: Id;
  /** Add to them with `addStep` and this `loop`. */
  steps: Step[];
}

export type JoinKind = "inner" | "left" | "right" | "full" | "semi" | "anti" | "lookup" | "nest";

export type StepKind =
  | "from"
  | "join"
  | "where"
  | "let"
  | "require"
  | "group"
  | "order"
  | "distinct"
  | "limit"
  | "extract"
  | "pause"
  | "map"
  | "into"
  | "rejects"
  | "key"
  | "dn"
  | "event";

export interface Step {
  id: Id;
  kind: StepKind;
  /** Its keywords: "left join", "group by". */
  title: string;
  /** The step as written, without its label. */
  text: string;
  label?: string;
  comment?: string;
  /** The name that it binds. */
  name?: string;
  join?: JoinKind;
  /** For `from` and `join`: what it reads. Several for a `union`, in order. */
  inputs?: string[];
  /** Its expressions, each for `setExpression`. `descending` is there for a sort key. */
  slots: { id: Id; name: string; text: string; range: Range; descending?: boolean }[];
  /**
   * It has a canvas of its own: see `View.step`. There the target is the step's slots, such as a condition or the keys
   * of a group; for a join it is the joined input, and a link is a key.
   */
  drawable: boolean;
  range: Range;
  problems?: Problem[];
}

export type Product = "sqlite" | "postgres" | "mariadb" | "duckdb" | "spark";

export interface FunctionDetails {
  fullName: string;
  comment: string;
  group: string;
  result?: string;
  inputs: { name: string; type?: string; default?: string; comment: string }[];
  /** It has a `return`, which the canvas draws. */
  drawn: boolean;
  /** No products means all. `title` is the body's comment. */
  sql: { products: Product[]; text: string; title: string }[];
  lua?: string;
  examples: string[];
}

export type SyncEvent = "insert" | "update" | "delete" | "move";

/** `text` is an expression. A group of one is allowed. */
export type Condition = { all: Condition[] } | { any: Condition[] } | { text: string };

/** `constant`: a text, without quotes. `attribute`: a source field's id. `expression`: as written. */
export interface Value {
  kind: "constant" | "attribute" | "expression";
  text: string;
}

export type Action =
  | {
      kind: "set" | "add" | "remove";
      attribute: string;
      value: Value;
      guard?: "null" | "empty" | "blank" | "when";
      /** For the guard `when`. */
      when?: string;
      alternate?: Value | "clear";
    }
  | { kind: "clear"; attribute: string }
  | { kind: "call"; text: string }
  | { kind: "let"; name: string; text: string }
  | { kind: "abort" | "delete" | "stop" };

export interface Rule {
  id: Id;
  title: string;
  events: SyncEvent[];
  condition?: Condition;
  actions: (Action & { id: Id; range: Range; problems?: Problem[] })[];
  range: Range;
  problems?: Problem[];
}

export interface Canvas {
  view: View;
  revision: number;
  comment: string;
  range: Range;
  /** It has a syntax error. It is drawn as far as it can be, and takes no gestures until the text is mended. */
  damaged: boolean;
  steps: Step[];
  /** A root for each name in reach, and each param. */
  sources: Field[];
  /** The root stands for the whole row or result. For a sync, its children are the target's attributes. */
  target: Field;
  /** Each stands after those that feed it. */
  boxes: Box[];
  links: Link[];
  loops: Loop[];
  /** What `from` and `join` can read: sources and other flows. */
  available: string[];
  function?: FunctionDetails;
  rules?: Rule[];
}
