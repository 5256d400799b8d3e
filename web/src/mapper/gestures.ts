// What the mouse, the keyboard and the menus do to a canvas.
import { ClipboardPaste, Copy, Package, Plus, Scissors, SquareArrowOutUpRight, Trash2 } from "lucide-react";
import type { Id } from "../protocol";
import { request } from "../state/api";
import { act, perform } from "../state/edits";
import { labelOf } from "../state/model";
import { openView, reporting } from "../state/session";
import { getState, select } from "../state/store";
import { ask } from "../ui/FormDialog";
import { toast, type MenuItem } from "../ui/overlays";
import { pick } from "../ui/Picker";

export async function link(from: Id, to: Id): Promise<void> {
  const offers = (await act({ do: "link", from, to }))?.offers;
  const { model } = getState();
  if (!offers?.length || !model) return;
  const all = offers.some(({ convert }) => convert === "none")
    ? offers
    : [...offers, { convert: "none", label: "Link without converting" }];
  pick({
    title: `Convert ${labelOf(model, from)} to fit ${labelOf(model, to)}`,
    choices: all.map(({ convert, label }) => ({ label, run: () => act({ do: "link", from, to, convert }) })),
  });
}

interface Ends {
  from?: Id;
  to?: Id;
}

/** A new box goes after a selected source field, or before a selected input or target field. */
export function selectedEnds(): Ends {
  const { model, selection } = getState();
  const thing = selection.length === 1 ? model?.things.get(selection[0] ?? "") : undefined;
  if (thing?.kind === "source") return { from: thing.field.id };
  return thing?.kind === "target" || thing?.kind === "input" ? { to: selection[0] } : {};
}

export async function addBox(name: string, ends: Ends): Promise<void> {
  await act({ do: "addBox", function: name, ...ends });
}

export function chooseBox(ends: Ends = selectedEnds()): void {
  pick({
    title: "Add a function, or type a constant",
    choices: getState().palette.map(({ name, comment, group }) => ({
      label: name,
      detail: comment.split("\n")[0],
      hint: group,
      run: () => addBox(name, ends),
    })),
    fromQuery: (text) => [
      { label: text, hint: "Text constant", run: () => act({ do: "addExpression", text, quote: true, to: ends.to }) },
      { label: text, hint: "Number or expression", run: () => act({ do: "addExpression", text, to: ends.to }) },
    ],
  });
}

export function chooseSource(to: Id): void {
  const { model, preview } = getState();
  if (!model) return;
  const choices = [...model.things].flatMap(([id, thing]) => {
    const type = thing.kind === "source" ? thing.field.type : thing.kind === "box" ? thing.box.type : null;
    return type === null
      ? []
      : { label: labelOf(model, id), detail: preview?.values[id] ?? "", hint: type, run: () => link(id, to) };
  });
  pick({ title: `Link ${labelOf(model, to)} from`, choices });
}

function selectedBoxes(): Id[] {
  const { model, selection } = getState();
  return selection.filter((id) => model?.things.get(id)?.kind === "box");
}

export function selectAllBoxes(): void {
  select(...(getState().model?.canvas.boxes.map(({ id }) => id) ?? []));
}

export async function deleteSelection(): Promise<void> {
  const { model, selection } = getState();
  const ids = selection.flatMap((id) =>
    model?.things.get(id)?.kind === "source" ? (model.linksFrom.get(id) ?? []).map(({ to }) => to) : id,
  );
  if (ids.length && (await act({ do: "delete", ids }))) select();
}

let copied = "";

export async function copySelection(): Promise<boolean> {
  const { view, selection: ids } = getState();
  const answer = view && ids.length > 0 && (await reporting(request("copy", { view, ids })));
  if (!answer) return false;
  copied = answer.text;
  // Where the browser withholds its clipboard, the copy still serves this page.
  await navigator.clipboard.writeText(copied).catch(() => undefined);
  return true;
}

export async function cutSelection(): Promise<void> {
  if (await copySelection()) await deleteSelection();
}

export async function paste(text = ""): Promise<void> {
  if (text || copied) await act({ do: "paste", text: text || copied, to: selectedEnds().to });
}

export function extractFunction(): void {
  const ids = selectedBoxes();
  if (ids.length === 0) return toast("Select the boxes first: drag a frame around them, or Shift+click each.");
  ask({
    title: "Make a function of the selected boxes",
    action: "Make function",
    note: "The links that come in become its inputs, and one box takes their place.",
    questions: {
      name: { label: "Name", placeholder: "full_name" },
      library: {
        label: "Library",
        optional: true,
        placeholder: "names",
        hint: "Every project can use a library's functions. Leave it empty to keep the function local.",
      },
      group: { label: "Palette group", optional: true, placeholder: "People/Names" },
    },
    run: ({ name, library, group }) =>
      perform({ do: "extractFunction", ids, name, library: library || undefined, group: group || undefined }, false),
  });
}

export function canvasMenu(): MenuItem[] {
  const { selection, model } = getState();
  const thing = model?.things.get(selection[0] ?? "");
  const definition = thing?.kind === "box" ? thing.box.definition : undefined;
  const disabled = selection.length === 0;
  return [
    ...(definition ? [{ label: "Open function", icon: SquareArrowOutUpRight, run: () => openView(definition) }] : []),
    { label: "Add a box…", icon: Plus, hint: "A", run: () => chooseBox() },
    {
      label: "Make function…",
      icon: Package,
      hint: "Ctrl+G",
      disabled: selectedBoxes().length === 0,
      run: extractFunction,
    },
    { label: "Cut", icon: Scissors, hint: "Ctrl+X", apart: true, disabled, run: cutSelection },
    { label: "Copy", icon: Copy, hint: "Ctrl+C", disabled, run: copySelection },
    { label: "Paste", icon: ClipboardPaste, hint: "Ctrl+V", disabled: !copied, run: () => paste() },
    { label: "Delete", icon: Trash2, hint: "Del", danger: true, apart: true, disabled, run: deleteSelection },
  ];
}
