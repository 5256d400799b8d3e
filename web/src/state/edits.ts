// Everything that changes text. Each function rejects with the server's message if it is refused.
import type { Changed, Gesture, Path, Refactoring } from "../protocol";
import { toast } from "../ui/overlays";
import { Refused, request } from "./api";
import { adopt, adoptDocument, inTurn, openFile, refreshWorkspace, reload, reporting } from "./session";
import { getState, setState } from "./store";

async function sendTyped(): Promise<void> {
  const { typed: text, document } = getState();
  if (text === null || !document) return;
  try {
    const changed = await request("setText", { path: document.path, revision: document.revision, text });
    if (changed.document) adoptDocument(changed.document, text);
    await adopt(changed);
  } catch (error) {
    if (!(error instanceof Refused) || error.reason !== "stale") throw error;
    await reload(await request("status", {}));
    await sendTyped();
  }
}

export function typeText(typed: string): void {
  setState({ typed });
  void reporting(inTurn(sendTyped));
}

function change(send: () => Promise<Changed>, follow = true): Promise<Changed> {
  return inTurn(async () => {
    await sendTyped();
    try {
      const changed = await send();
      if (!changed.offers?.length) await adopt(changed, follow);
      return changed;
    } catch (error) {
      if (error instanceof Refused && error.reason) await reload(await request("status", {}));
      throw error;
    }
  });
}

const fileGestures = new Set<Gesture["do"]>([
  "addFlow",
  "addSync",
  "addSource",
  "addConnection",
  "addFunction",
  "setLibrary",
]);

/** A function for `gesture` is asked when its turn comes, so that it builds on the edits before it. */
export function perform(gesture: Gesture | (() => Gesture), follow = true): Promise<Changed> {
  return change(() => {
    const { document, view } = getState();
    if (!document) throw new Error("Open a script first.");
    const made = typeof gesture === "function" ? gesture() : gesture;
    const within = fileGestures.has(made.do) ? undefined : (view ?? undefined);
    return request("gesture", { path: document.path, revision: document.revision, view: within, gesture: made });
  }, follow);
}

/** `perform`, with a refusal shown as a message. */
export function act(gesture: Gesture | (() => Gesture)): Promise<Changed | undefined> {
  return reporting(perform(gesture));
}

export function refactor(refactoring: Refactoring, follow = false): Promise<Changed> {
  return change(() => request("refactor", refactoring), follow);
}

export async function undo(): Promise<void> {
  if (getState().status.undo || getState().typed !== null) await reporting(change(() => request("undo", {})));
}

export async function redo(): Promise<void> {
  if (getState().status.redo) await reporting(change(() => request("redo", {})));
}

export async function save(): Promise<void> {
  await reporting(change(() => request("save", {})));
}

export async function resolveConflict(path: Path, keep: "mine" | "disk"): Promise<void> {
  await change(() => request("resolve", { path, keep }));
}

export async function createFile(kind: "script" | "library" | "project", path: Path, prefix?: string): Promise<void> {
  const { document } = await change(() => request("create", { kind, path, prefix }), false);
  if (kind !== "project") await openFile(document?.path ?? path);
}

/** Opens the script or library, which is made if it is new. */
export async function ensureScript(path: Path): Promise<void> {
  const { workspace, document } = getState();
  if (document?.path === path) return;
  await (workspace?.files.some((file) => file.path === path) ? openFile(path) : createFile("script", path));
  if (getState().document?.path !== path) throw new Error(`${path} cannot be opened.`);
}

export async function importLibraries(bundle: string, force: boolean): Promise<void> {
  const { changed } = await change(() => request("importLibraries", { bundle, force }), false);
  toast(changed.length ? `Imported ${changed.join(", ")}` : "Those libraries are here already");
}

const uploadLimit = 16 << 20;

export async function upload(file: File, path: Path): Promise<Path> {
  if (file.size > uploadLimit)
    throw new Error(`${file.name} is over 16 MiB. Copy it into the folder, and pick it from the list.`);
  const address = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
  const stored = await request("upload", { path, base64: address.slice(address.indexOf(",") + 1) });
  await refreshWorkspace();
  return stored.path;
}
