import { create } from "zustand";
import type {
  Document,
  Field,
  Id,
  PaletteEntry,
  Params,
  Preview,
  RunStatus,
  Samples,
  Status,
  TestResult,
  Problem,
  View,
  Workspace,
} from "../protocol";
import type { Model } from "./model";

export type OutputTab = "result" | "run" | "tests" | "sql" | "problems";
export type FunctionTab = "canvas" | "sql" | "lua" | "referrers";

export interface State {
  workspace: Workspace | null;
  status: Status;
  /** Why the server cannot be reached. */
  offline: string | null;
  document: Document | null;
  /** The text pane's text, while the server has not yet taken all of it. */
  typed: string | null;
  palette: PaletteEntry[];

  view: View | null;
  model: Model | null;
  loaded: Record<Id, Field[]>;
  selection: Id[];
  /** Where the user came from, to go back to. */
  trail: View[];

  preview: Preview | null;
  record: number;
  samples: Samples;
  params: Params;
  /** What a function is tried with. */
  inputs: Record<string, string>;

  run: RunStatus | null;
  tests: { results: TestResult[]; problems: Problem[] } | null;
  outputTab: OutputTab;
  functionTab: FunctionTab;
}

export const useStore = create<State>(() => ({
  workspace: null,
  status: { generation: -1, dirty: [], conflicts: [] },
  offline: null,
  document: null,
  typed: null,
  palette: [],
  view: null,
  model: null,
  loaded: {},
  selection: [],
  trail: [],
  preview: null,
  record: 0,
  samples: {},
  params: {},
  inputs: {},
  run: null,
  tests: null,
  outputTab: "result",
  functionTab: "canvas",
}));

export const { getState, setState } = useStore;

export function select(...selection: Id[]): void {
  setState({ selection });
}

export function toggleSelected(id: Id): void {
  const { selection } = getState();
  setState({ selection: selection.includes(id) ? selection.filter((other) => other !== id) : [...selection, id] });
}
