import { useState, type ReactElement } from "react";
import type { JoinKind, Path } from "../protocol";
import { ensureScript, perform } from "../state/edits";
import { fileName, folderOf } from "../state/paths";
import { reporting } from "../state/session";
import { getState, useStore } from "../state/store";
import { joinKinds } from "../steps/kinds";
import { Dialog } from "../ui/Dialog";
import { Labelled, Select } from "../ui/fields";
import { openDialog } from "../ui/overlays";
import { EndpointPicker, endpointOf, nothingChosen, type Choosing } from "./EndpointPicker";
import { scriptPath } from "./newFiles";

function NewMapping({ kind, path }: { kind: "flow" | "sync"; path: Path }): ReactElement {
  const [script, setScript] = useState(path);
  const [named, setName] = useState<string | null>(null);
  const [key, setKey] = useState("");
  const [from, setFrom] = useState(nothingChosen);
  const [into, setInto] = useState<Choosing>({ ...nothingChosen, kind: kind === "sync" ? "table" : "file" });
  const document = useStore((state) => (state.document?.path === scriptPath(script) ? state.document : null));
  const folder = folderOf(script);
  const source = endpointOf("Source", from, folder);
  const target = endpointOf("Target", into, folder);
  const stem = fileName(into.table || into.picked || from.table || from.picked || from.name)
    .replace(/\..*/, "")
    .replace(/[^\p{L}\d]+/gu, "_");
  const name = named ?? (stem && `${kind === "sync" ? "sync" : "map"}_${stem}`);
  const flows = document?.views.filter((view) => view.kind === "flow") ?? [];

  /** A connection is declared in the script, which must so be open. */
  const choose = (set: (value: Choosing) => void) => (value: Choosing) => {
    set(value);
    if (value.kind === "table") void reporting(ensureScript(scriptPath(script)));
  };
  async function create(): Promise<void> {
    if (!source) return;
    await ensureScript(scriptPath(script));
    await perform(
      kind === "sync" && target
        ? { do: "addSync", name, source, target, key }
        : { do: "addFlow", name, source, target },
    );
  }
  const disabled = !source || !name || !script || (kind === "sync" && (!target || !key));
  return (
    <Dialog
      title={kind === "sync" ? "New sync" : "New mapping"}
      wide
      action={{ label: "Create", disabled, run: create }}
    >
      <div className="columns">
        <EndpointPicker
          side="Source"
          folder={folder}
          declared={[...(document?.sources ?? []), ...flows].map((one) => one.name)}
          value={from}
          onChange={choose(setFrom)}
        />
        <EndpointPicker
          side="Target"
          folder={folder}
          files={kind === "flow"}
          declared={document?.targets.map((one) => one.name) ?? []}
          value={into}
          onChange={choose(setInto)}
        />
      </div>
      <div className="columns">
        <Labelled label="Name">
          <input aria-label="Name" value={name} onChange={(event) => setName(event.target.value)} />
        </Labelled>
        {kind === "sync" ? (
          <Labelled label="Key" hint="The target's column that pairs its rows with the source's.">
            <input aria-label="Key" placeholder="id" value={key} onChange={(event) => setKey(event.target.value)} />
          </Labelled>
        ) : (
          <Labelled label="Save in">
            <input aria-label="Save in" value={script} onChange={(event) => setScript(event.target.value)} />
          </Labelled>
        )}
      </div>
    </Dialog>
  );
}

export function newMapping(kind: "flow" | "sync", script?: Path): void {
  const { document } = getState();
  const path = script ?? (document && !document.library ? document.path : "main.tenon");
  const open = (): void => openDialog(<NewMapping kind={kind} path={path} />);
  if (kind === "sync") void reporting(ensureScript(path).then(open));
  else open();
}

const ways = [...joinKinds, { value: "union", label: "Append: its rows follow the others" }] as const;

function AddInput({ folder }: { folder: Path }): ReactElement {
  const available = useStore((state) => state.model?.canvas.available) ?? [];
  const [from, setFrom] = useState(nothingChosen);
  const [how, setHow] = useState<JoinKind | "union">("lookup");
  const source = endpointOf("Source", from, folder);
  return (
    <Dialog
      title="Add an input"
      action={{ label: "Add input", disabled: !source, run: () => source && perform({ do: "addInput", source, how }) }}
    >
      <EndpointPicker side="Source" folder={folder} declared={available} value={from} onChange={setFrom} />
      <Labelled label="How it merges">
        <Select label="How it merges" value={how} options={ways} onPick={setHow} />
      </Labelled>
    </Dialog>
  );
}

function SetTarget({ folder }: { folder: Path }): ReactElement {
  const targets = useStore((state) => state.document?.targets) ?? [];
  const [into, setInto] = useState(nothingChosen);
  const target = endpointOf("Target", into, folder);
  return (
    <Dialog
      title="Choose the target"
      action={{ label: "Set target", disabled: !target, run: () => target && perform({ do: "setTarget", target }) }}
    >
      <EndpointPicker
        side="Target"
        folder={folder}
        declared={targets.map(({ name }) => name)}
        value={into}
        onChange={setInto}
      />
    </Dialog>
  );
}

const currentFolder = (): Path => folderOf(getState().document?.path ?? "");

export function chooseInput(): void {
  openDialog(<AddInput folder={currentFolder()} />);
}

export function chooseTarget(): void {
  openDialog(<SetTarget folder={currentFolder()} />);
}
