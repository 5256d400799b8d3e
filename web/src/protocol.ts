// The contract between the page and `tenon serve`.
//
// Each request is `POST /api/NAME` with a JSON body and the header `Authorization: Bearer TOKEN`, where the token is
// the `token` parameter of the page's address. Status 200 carries the `answer`; any other carries a `Refusal`.
//
// The server holds the unsaved text of every file and the history, so reloading the page loses nothing. The page never
// parses or prints Tenon: it draws a `Canvas`, and sends a `Gesture`.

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

// The workspace and its documents.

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

// The canvas. Links run from a source field or a box, to a box's input or a target field.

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
  | "from" | "join" | "where" | "let" | "require" | "group" | "order" | "distinct" | "limit" | "extract" | "pause"
  | "map" | "into" | "rejects" | "key" | "dn" | "event";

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

// Gestures. Each is one step of the history. `text` is an expression unless said otherwise.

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

// Functions across the folder.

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

// Previews and runs.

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
