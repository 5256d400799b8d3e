import {
  ClipboardPaste,
  Copy,
  FolderInput,
  FolderPlus,
  ListTree,
  Pencil,
  Plus,
  Scissors,
  SquareArrowOutUpRight,
  Trash2,
} from "lucide-react";
import { addBox, selectedEnds } from "../mapper/gestures";
import type { PaletteEntry, Refactoring, View } from "../protocol";
import { refactor } from "../state/edits";
import { folderOf, inFolder } from "../state/paths";
import { openView, reporting } from "../state/session";
import { getState } from "../state/store";
import { ask } from "../ui/FormDialog";
import type { MenuItem } from "../ui/overlays";
import { addFunction } from "./manage";
import { entriesBelow, type Group } from "./paletteTree";
import { confirmDeletion, showReferrers } from "./Referrers";

type Own = PaletteEntry & { definition: View };

const own = (entries: PaletteEntry[]): Own[] => entries.filter((entry): entry is Own => !!entry.definition);

/** `base` is the group that they were taken from; the groups below it go with them. */
let held: { entries: Own[]; base: string; cut: boolean } | null = null;

function rebased(group: string, from: string, to: string): string {
  return [to, ...group.slice(from.length).split("/")].filter(Boolean).join("/");
}

async function pasteInto(target: Pick<Group, "library" | "path">): Promise<void> {
  if (!held) return;
  const { entries, base, cut } = held;
  const library = target.library ?? "local";
  const regroup = (entry: Own, view: View): Refactoring[] => {
    const group = rebased(entry.group, base, target.path);
    return group === entry.group ? [] : [{ do: "regroup", function: view, group }];
  };
  if (cut) {
    const move = ({ library: from = "local", definition }: Own): Refactoring[] =>
      from === library ? [] : [{ do: "move", function: definition, library }];
    await refactor({
      do: "all",
      refactorings: entries.flatMap((entry) => [...regroup(entry, entry.definition), ...move(entry)]),
    });
    held = null;
    return;
  }
  for (const entry of entries) {
    const { open } = await refactor({ do: "copy", function: entry.definition, library });
    for (const refactoring of open ? regroup(entry, open) : []) await refactor(refactoring);
  }
}

function clipboardItems(
  entries: Own[],
  base: string,
  movable: boolean,
  target: Pick<Group, "library" | "path">,
): MenuItem[] {
  const disabled = !movable || entries.length === 0;
  return [
    {
      label: "Cut",
      icon: Scissors,
      hint: "Ctrl+X",
      apart: true,
      disabled,
      run: () => (held = { entries, base, cut: true }),
    },
    { label: "Copy", icon: Copy, hint: "Ctrl+C", disabled, run: () => (held = { entries, base, cut: false }) },
    { label: "Paste", icon: ClipboardPaste, hint: "Ctrl+V", disabled: !held, run: () => reporting(pasteInto(target)) },
  ];
}

function askForGroup(title: string, entries: Own[], from: string): void {
  ask({
    title,
    action: "Apply",
    questions: {
      group: {
        label: "Palette group",
        value: from,
        optional: true,
        hint: "Put / between levels. A new name makes a new group.",
      },
    },
    run: ({ group }) =>
      refactor({
        do: "all",
        refactorings: entries.map((entry) => ({
          do: "regroup",
          function: entry.definition,
          group: rebased(entry.group, from, group),
        })),
      }),
  });
}

export function entryMenu(entry: PaletteEntry): MenuItem[] {
  const common = [
    {
      label: "Add to the canvas",
      icon: Plus,
      hint: "Enter",
      disabled: !getState().view,
      run: () => addBox(entry.name, selectedEnds()),
    },
    { label: "Find referrers", icon: ListTree, run: () => showReferrers(entry.name, entry.definition) },
  ];
  const [mine] = own([entry]);
  if (!mine) return common;
  const { definition } = mine;
  const rename = (): void =>
    ask({
      title: `Rename ${entry.name}`,
      action: "Rename",
      questions: { name: { label: "Name", value: definition.name, hint: "Every use follows, in every project." } },
      run: ({ name }) =>
        refactor({ do: "rename", function: definition, name }, getState().view?.name === definition.name),
    });
  return [
    { label: "Open", icon: SquareArrowOutUpRight, run: () => openView(definition) },
    ...common,
    { label: "Rename…", icon: Pencil, hint: "F2", apart: true, run: rename },
    {
      label: "Move to a group…",
      icon: FolderInput,
      run: () => askForGroup(`Move ${entry.name} to a group`, [mine], entry.group),
    },
    ...clipboardItems([mine], entry.group, true, { library: entry.library, path: entry.group }),
    { label: "Delete…", icon: Trash2, hint: "Del", danger: true, apart: true, run: () => confirmDeletion([mine]) },
  ];
}

export function groupMenu(group: Group): MenuItem[] {
  const { origin, library, path, label } = group;
  if (origin === "builtin") return [];
  const create = [
    { label: "New function…", icon: Plus, run: () => addFunction(path, library) },
    {
      label: "New group, with a function…",
      icon: FolderPlus,
      run: () => addFunction(inFolder(path, "New group"), library),
    },
  ];
  if (origin === "global" && !library) return create;
  const entries = own(entriesBelow(group));
  return [
    ...create,
    {
      label: "Rename or move…",
      icon: Pencil,
      hint: "F2",
      disabled: !path,
      run: () => askForGroup(`Rename ${label}`, entries, path),
    },
    ...clipboardItems(entries, folderOf(path), !!path, group),
    {
      label: "Delete…",
      icon: Trash2,
      hint: "Del",
      danger: true,
      apart: true,
      disabled: !path,
      run: () => confirmDeletion(entries, `the group ${label} and its functions`),
    },
  ];
}
