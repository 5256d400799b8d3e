import { Link2, Pencil, Plus, Sparkles, Trash2, Unlink } from "lucide-react";
import { act, perform } from "../state/edits";
import type { FieldThing, Model } from "../state/model";
import { ask } from "../ui/FormDialog";
import type { MenuItem } from "../ui/overlays";
import { reviewProposals } from "./AutoLink";
import { beginLink } from "./drag";
import { chooseBox, chooseSource } from "./gestures";

export function addField({ field }: FieldThing): void {
  ask({
    title: `Add a field to ${field.name}`,
    action: "Add field",
    questions: {
      name: { label: "Name" },
      type: {
        label: "Type",
        optional: true,
        placeholder: "text",
        hint: "Such as int, decimal(9, 2), date, record or list.",
      },
    },
    run: ({ name, type }) => perform({ do: "addField", parent: field.id, name, type: type || undefined }),
  });
}

export function renameField({ field: { id, name } }: FieldThing): void {
  ask({
    title: `Rename ${name}`,
    action: "Rename",
    questions: { name: { label: "Name", value: name } },
    run: (answers) => perform({ do: "renameField", id, ...answers }),
  });
}

export function fieldMenu(model: Model, thing: FieldThing): MenuItem[] {
  const { id, editable, shape } = thing.field;
  const fixed = !thing.parent?.field.editable;
  const linking: MenuItem[] =
    thing.kind === "source"
      ? [
          { label: "Start a link", icon: Link2, hint: "Enter", run: () => beginLink(id) },
          { label: "Feed a function…", icon: Plus, hint: "A", run: () => chooseBox({ from: id }) },
        ]
      : [
          { label: "Link from…", icon: Link2, hint: "Enter", run: () => chooseSource(id) },
          { label: "Insert a function or constant…", icon: Plus, hint: "A", run: () => chooseBox({ to: id }) },
          {
            label: "Unlink",
            icon: Unlink,
            hint: "Del",
            disabled: !model.linkTo.has(id) && !thing.field.text,
            run: () => act({ do: "delete", ids: [id] }),
          },
        ];
  return [
    ...linking,
    {
      label: "Link its fields automatically…",
      icon: Sparkles,
      disabled: shape === "value",
      run: () => reviewProposals(thing.kind === "source" ? { from: id } : { to: id }),
    },
    { label: "Add a field…", icon: Plus, apart: true, disabled: !editable, run: () => addField(thing) },
    { label: "Rename…", icon: Pencil, hint: "F2", disabled: fixed, run: () => renameField(thing) },
    { label: "Remove field", icon: Trash2, danger: true, disabled: fixed, run: () => act({ do: "removeField", id }) },
  ];
}
