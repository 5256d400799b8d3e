import {
  ArrowDownUp,
  Ban,
  CopyMinus,
  FileInput,
  FileOutput,
  Filter,
  Group,
  KeyRound,
  ListEnd,
  Merge,
  Network,
  Pause,
  ScanSearch,
  ShieldCheck,
  Spline,
  Variable,
  Zap,
  type LucideIcon,
} from "lucide-react";
import type { JoinKind, StepGesture, StepKind } from "../protocol";

export const stepIcons: Record<StepKind, LucideIcon> = {
  from: FileInput,
  join: Merge,
  where: Filter,
  let: Variable,
  require: ShieldCheck,
  group: Group,
  order: ArrowDownUp,
  distinct: CopyMinus,
  limit: ListEnd,
  extract: ScanSearch,
  pause: Pause,
  map: Spline,
  into: FileOutput,
  rejects: Ban,
  key: KeyRound,
  dn: Network,
  event: Zap,
};

export type AddableStep = Extract<StepGesture, { do: "addStep" }>["kind"];

/** `only` limits a step to one kind of view, and keeps it out of loops. */
export const addableSteps: { kind: AddableStep; label: string; only?: "flow" | "sync" | "top" }[] = [
  { kind: "where", label: "Filter rows" },
  { kind: "order", label: "Sort" },
  { kind: "group", label: "Group" },
  { kind: "let", label: "Name a value" },
  { kind: "from", label: "Flatten a list" },
  { kind: "distinct", label: "Drop duplicates" },
  { kind: "limit", label: "Keep the first rows" },
  { kind: "require", label: "Require a condition" },
  { kind: "extract", label: "Extract sequences", only: "top" },
  { kind: "pause", label: "Pause between batches", only: "top" },
  { kind: "rejects", label: "Set bad records aside", only: "top" },
  { kind: "key", label: "Pair by another key", only: "sync" },
  { kind: "dn", label: "Name the entries", only: "sync" },
  { kind: "event", label: "Read a feed of changes", only: "sync" },
];

export const joinKinds: { value: JoinKind; label: string }[] = [
  { value: "lookup", label: "Lookup: one match at most" },
  { value: "inner", label: "Inner: only rows that match" },
  { value: "left", label: "Left: keep unmatched rows" },
  { value: "right", label: "Right: keep all of this input" },
  { value: "full", label: "Full: keep all of both" },
  { value: "nest", label: "Nest: the matches as a list" },
  { value: "semi", label: "Semi: rows that have a match" },
  { value: "anti", label: "Anti: rows that have none" },
];
