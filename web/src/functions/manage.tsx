// Making functions, and moving libraries between machines.
import { useState, type ReactElement } from "react";
import type { Path } from "../protocol";
import { request } from "../state/api";
import { ensureScript, importLibraries, perform } from "../state/edits";
import { getState } from "../state/store";
import { Dialog } from "../ui/Dialog";
import { Check, Labelled } from "../ui/fields";
import { ask } from "../ui/FormDialog";
import { openDialog } from "../ui/overlays";

export function libraryFiles(): { path: Path; prefix: string }[] {
  return getState().workspace?.files.flatMap(({ path, prefix }) => (prefix ? { path, prefix } : [])) ?? [];
}

export function addFunction(group = "", library?: string): void {
  const { document } = getState();
  const libraries = libraryFiles();
  const options = libraries.map(({ path, prefix }) => ({ value: path, label: `The library ${prefix}` }));
  if (document && !document.library) options.unshift({ value: document.path, label: "This project (local)" });
  ask({
    title: "New function",
    action: "Create",
    questions: {
      signature: {
        label: "Name or signature",
        placeholder: "full_name(first, last)",
        hint: "You can also add the inputs afterwards.",
      },
      path: {
        label: "Keep it in",
        options,
        value: libraries.find(({ prefix }) => prefix === library)?.path ?? document?.path,
      },
      group: {
        label: "Palette group",
        optional: true,
        value: group,
        placeholder: "People/Names",
        hint: "A new name makes a new group.",
      },
    },
    run: async ({ signature, path, group: named }) => {
      await ensureScript(path);
      await perform({ do: "addFunction", signature, group: named || undefined });
    },
  });
}

function Export({ first }: { first: string[] }): ReactElement {
  const [prefixes, setPrefixes] = useState(first);
  async function download(): Promise<void> {
    const { bundle } = await request("exportLibraries", { prefixes });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([bundle]));
    link.download = `${prefixes.join("-")}.bundle`;
    link.click();
    URL.revokeObjectURL(link.href);
  }
  return (
    <Dialog title="Export libraries" action={{ label: "Export", disabled: prefixes.length === 0, run: download }}>
      <p>The file also holds every library that these require.</p>
      {libraryFiles().map(({ prefix }) => (
        <Check
          key={prefix}
          label={prefix}
          checked={prefixes.includes(prefix)}
          onToggle={(on) => setPrefixes(on ? [...prefixes, prefix] : prefixes.filter((other) => other !== prefix))}
        />
      ))}
    </Dialog>
  );
}

export function exportLibraries(prefixes: string[] = []): void {
  openDialog(<Export first={prefixes} />);
}

function Import(): ReactElement {
  const [file, setFile] = useState<File>();
  const [force, setForce] = useState(false);
  return (
    <Dialog
      title="Import libraries"
      action={{ label: "Import", disabled: !file, run: async () => file && importLibraries(await file.text(), force) }}
    >
      <Labelled label="An exported file">
        <input type="file" aria-label="An exported file" onChange={(event) => setFile(event.target.files?.[0])} />
      </Labelled>
      <Check label="Replace libraries that differ" checked={force} onToggle={setForce} />
    </Dialog>
  );
}

export function importBundle(): void {
  openDialog(<Import />);
}
