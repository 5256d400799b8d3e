import type { Path } from "../protocol";
import { createFile } from "../state/edits";
import { inFolder } from "../state/paths";
import { ask } from "../ui/FormDialog";

export function scriptPath(name: string): Path {
  return name.endsWith(".tenon") ? name : `${name}.tenon`;
}

export function newScript(folder: Path = ""): void {
  ask({
    title: folder ? `New script in ${folder}` : "New script",
    action: "Create",
    questions: { name: { label: "Name", placeholder: "orders" } },
    run: ({ name }) => createFile("script", inFolder(folder, scriptPath(name))),
  });
}

export function newProject(): void {
  ask({
    title: "New project",
    action: "Create",
    note: "A project is a folder whose scripts share their local functions.",
    questions: { name: { label: "Name", placeholder: "billing" } },
    run: async ({ name }) => {
      await createFile("project", name);
      await createFile("script", inFolder(name, "main.tenon"));
    },
  });
}

export function newLibrary(): void {
  ask({
    title: "New library",
    action: "Create",
    questions: {
      prefix: {
        label: "Prefix",
        placeholder: "names",
        hint: "Every project can use its functions, under this prefix.",
      },
    },
    run: ({ prefix }) => createFile("library", inFolder("libraries", scriptPath(prefix)), prefix),
  });
}
