// Gestures. Each is one step of the history. `text` is an expression unless said otherwise.

import type { Id, Path } from "./basics";
import type { Action, Condition, JoinKind, Product, StepKind, SyncEvent } from "./canvas";
import type { Params, Samples } from "./runs";

/** Where rows come from or go. A file's shape is inferred. */
export type Endpoint =
  /** A data file in the folder, which for a target may be new. `like` is a sample, or an XSD, that gives the shape. */
  | { file: Path; like?: Path; each?: string }
  | { connection: string; table: string }
  /** A source, target or flow of the script. */
  | { name: string };

/** These need no view. */
export type FileGesture =
  | { do: "addFlow"; name: string; source: Endpoint; target?: Endpoint }
  /** `key` is the target's column or attribute; `value` is its expression, by default the source's like-named field. */
  | { do: "addSync"; name: string; source: Endpoint; target: Endpoint; key: string; value?: string }
  | { do: "addSource"; name?: string; source: Endpoint }
  /** `file` for SQLite; else `variable`, the environment variable that holds the address. */
  | { do: "addConnection"; name: string; product: "sqlite" | "postgres" | "mariadb"; file?: Path; variable?: string }
  /** `signature` is `name` or `name(a, b: int) -> text`. A name that is taken is refused. */
  | { do: "addFunction"; signature: string; group?: string }
  | { do: "setLibrary"; prefix?: string; requires?: string[]; comment?: string };

export type LinkGesture =
  /**
   * Replaces the link that `to` had. A list to a list makes a loop, as does a field of one list to a field of another.
   * Onto an `editable` record, it adds a field of the source's name. `convert` is from `offers`, or "none".
   */
  | { do: "link"; from: Id; to: Id; convert?: string }
  | { do: "linkAll"; links: { from: Id; to: Id; convert?: string }[] }
  /**
   * `function` is a palette entry's `name`. With `to` the box feeds that, and takes over the link that was there as its
   * first input; otherwise it is loose. `from` feeds its first input.
   */
  | { do: "addBox"; function: string; from?: Id; to?: Id }
  /** A constant, or any expression. With `quote`, `text` is a plain text. */
  | { do: "addExpression"; text: string; quote?: boolean; to?: Id }
  /** For a box, an input, a target field or a step's slot. */
  | { do: "setExpression"; id: Id; text: string; quote?: boolean }
  /** Boxes, links (by their `to`), loops, steps, rules and actions. Boxes that only fed them become loose. */
  | { do: "delete"; ids: Id[] }
  /** `text` is from `copy`. The boxes are loose, unless there is a `to`. */
  | { do: "paste"; text: string; to?: Id }
  /** For a box, target field, step, rule or action; with no id, for the flow, sync or function. */
  | { do: "setComment"; id?: Id; comment: string }
  /** `library` is a prefix, which is made in the folder's `libraries/` if it is new. Without it the function is local. */
  | { do: "extractFunction"; ids: Id[]; name: string; library?: string; group?: string };

/** These change the declared shape of a source or target, or else the fields that the `map` makes. */
export type ShapeGesture =
  /** `type` as written, or "record" or "list". */
  | { do: "addField"; parent: Id; name: string; type?: string }
  | { do: "renameField"; id: Id; name: string }
  | { do: "setFieldType"; id: Id; type: string }
  | { do: "removeField"; id: Id };

export type StepGesture =
  /**
   * After the step `after`, or else last before the `map`. `text` is what follows the keywords; without it the step
   * starts out harmless, such as `where true`.
   */
  | { do: "addStep"; kind: Exclude<StepKind, "join" | "map" | "into">; text?: string; after?: Id; loop?: Id }
  /** `text` is the whole step, as `Step.text`. */
  | { do: "setStep"; id: Id; text: string }
  | { do: "labelStep"; id: Id; label: string }
  /** Also a rule or an action. `by` is -1 for up. A first join that moves up changes places with the `from`. */
  | { do: "move"; id: Id; by: number }
  /** A join starts with the keys whose names match. `union` appends to the first `from`. */
  | { do: "addInput"; source: Endpoint; how: JoinKind | "union" }
  | { do: "moveUnionInput"; id: Id; index: number; by: number }
  | { do: "removeUnionInput"; id: Id; index: number }
  | { do: "setJoin"; id: Id; join: JoinKind }
  | { do: "setDescending"; id: Id; descending: boolean }
  | { do: "setTarget"; target: Endpoint }
  | { do: "renameView"; name: string }
  /** For a flow or sync. A function goes through `refactor`. */
  | { do: "deleteView" }
  /** Adds a `test` of the first rows of each source, or of `samples`, and what the flow makes of them. */
  | { do: "saveTest"; title: string; samples?: Samples; params?: Params };

/** In a function's view. Its name, group and list of inputs change through `refactor`. */
export type FunctionGesture =
  /** "" removes a type or default. */
  | { do: "setInput"; name: string; type?: string; default?: string; comment?: string }
  | { do: "setResultType"; type: string }
  /** With no `index` it adds a body. `text` is SQL. */
  | { do: "setSql"; index?: number; products: Product[]; text: string; title?: string }
  | { do: "removeSql"; index: number }
  /** `text` is Lua, and takes the place of a `return`. "" removes it. */
  | { do: "setLua"; text: string }
  /** With no `index` it adds one. "" removes it. */
  | { do: "setExample"; index?: number; text: string };

export type RuleGesture =
  | { do: "addRule"; title: string; events?: SyncEvent[] }
  /** What is absent stays. A null condition removes it. */
  | { do: "setRule"; id: Id; title?: string; events?: SyncEvent[]; condition?: Condition | null }
  | { do: "addAction"; rule: Id; action: Action }
  | { do: "setAction"; id: Id; action: Action };

export type Gesture = FileGesture | LinkGesture | ShapeGesture | StepGesture | FunctionGesture | RuleGesture;

export interface Proposal {
  from: Id;
  to: Id;
  /** To show: "o.first_name", "customer.FirstName". */
  fromLabel: string;
  toLabel: string;
  /** 1 for the same name, however it is spelled; less for a likeness. */
  score: number;
  convert?: string;
}
