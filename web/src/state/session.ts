// Keeps what the page shows in step with the server.
import type { Canvas, Changed, Document, Field, FileEntry, Id, Path, Status, View } from "../protocol";
import { messageOf, toast } from "../ui/overlays";
import { request } from "./api";
import { indexCanvas, sameView, viewKey } from "./model";
import { refreshPreview } from "./preview";
import { getState, setState } from "./store";
import { mergeTexts } from "./textMerge";

let last: Promise<unknown> = Promise.resolve();
let waiting = 0;

/** Requests that read or change the text take turns, so that each sees the revision that the last one left. */
export function inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
  waiting++;
  const result = last.then(task).finally(() => waiting--);
  last = result.catch(() => undefined);
  return result;
}

/** For work that no dialog waits for: a failure becomes a message. */
export async function reporting<Result>(work: Promise<Result>): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    toast(messageOf(error), "error");
    return undefined;
  }
}

/** `base` is the text that any typing under way started from. */
export function adoptDocument(document: Document, base = getState().document?.text ?? ""): void {
  const { typed, document: before } = getState();
  if (before?.path !== document.path) {
    setState({ document, typed: null, samples: {}, params: {}, tests: null });
    return;
  }
  const merged = typed === null ? null : mergeTexts(base, typed, document.text);
  setState({ document, typed: merged === document.text ? null : merged });
}

export async function loadChildren(id: Id): Promise<void> {
  const { view } = getState();
  if (!view) return;
  const { fields } = await request("children", { view, id });
  const { model, loaded: before } = getState();
  if (!model || viewKey(model.canvas.view) !== viewKey(view)) return;
  // A record comes without its own fields until they are asked for.
  const closed = (field: Field): Field =>
    field.children?.length === 0 ? { ...field, children: undefined, expandable: true } : field;
  const loaded = { ...before, [id]: fields.map(closed) };
  setState({ loaded, model: indexCanvas(model.canvas, loaded) });
}

function adoptCanvas(canvas: Canvas | null, selected?: Id[]): void {
  const { view, selection, loaded: before } = getState();
  const stays = !!view && !!canvas && viewKey(view) === viewKey(canvas.view);
  if (!sameView(view, canvas?.view)) setState({ record: 0, inputs: {}, functionTab: "canvas", outputTab: "result" });
  const loaded = stays ? before : {};
  const model = canvas && indexCanvas(canvas, loaded);
  const kept = (selected ?? selection).filter((id) => model?.things.has(id));
  setState({ model, loaded, selection: kept, ...(stays ? {} : { view: canvas?.view ?? null, preview: null }) });
  void refreshPreview();
  // A field that an edit has removed has no children to bring up to date.
  for (const id of Object.keys(loaded)) loadChildren(id).catch(() => undefined);
  const place = { path: getState().document?.path ?? "", ...(canvas && { name: canvas.view.name }) };
  history.replaceState(null, "", `#${new URLSearchParams(place).toString()}`);
}

/** The wanted view, or the nearest that the document still has. A library opens on its own page. */
async function canvasFor(document: Document, wanted: View | null): Promise<Canvas | null> {
  const found = document.views.find((view) => sameView(view, wanted));
  if (found && wanted?.step) {
    const ofStep = await request("canvas", { view: wanted }).catch(() => null);
    if (ofStep) return ofStep;
  }
  const first = document.views.find(({ kind }) => kind !== "function") ?? document.views[0];
  const view = found ?? (document.library ? undefined : first);
  return view ? request("canvas", { view }) : null;
}

export async function refreshWorkspace(): Promise<void> {
  const path = getState().document?.path;
  const [workspace, palette] = await Promise.all([
    request("workspace", {}),
    path === undefined ? null : request("palette", { path }).catch(() => null),
  ]);
  setState({ workspace, palette: palette?.entries ?? [] });
}

async function show(path: Path, view: View | null, selected?: Id[]): Promise<void> {
  const document = await request("document", { path });
  const canvas = await canvasFor(document, view);
  adoptDocument(document);
  adoptCanvas(canvas, selected);
}

export async function reload(status: Status): Promise<void> {
  const { document, view } = getState();
  await refreshWorkspace();
  if (document && getState().workspace?.files.some(({ path }) => path === document.path)) {
    await show(document.path, view);
  } else if (document && !status.conflicts.includes(document.path)) {
    setState({ document: null, typed: null });
    adoptCanvas(null);
  }
  setState({ status });
}

/** Shows the outcome of a change. With `follow`, it goes to what the change made. */
export async function adopt(changed: Changed, follow = true): Promise<void> {
  const { document, view } = getState();
  if (follow && changed.open) {
    await show(changed.open.path, changed.open, changed.select);
  } else if (changed.document && changed.document.path === document?.path) {
    const canvas = changed.canvas ?? (await canvasFor(changed.document, view));
    adoptDocument(changed.document);
    adoptCanvas(canvas, changed.select?.length ? changed.select : undefined);
  } else {
    return reload(changed.status);
  }
  setState({ status: changed.status });
  refreshWorkspaceSoon();
}

let workspaceTimer: ReturnType<typeof setTimeout> | undefined;

/** The lists at the side can wait until the result of an edit is drawn. */
function refreshWorkspaceSoon(): void {
  clearTimeout(workspaceTimer);
  workspaceTimer = setTimeout(() => void refreshWorkspace().catch(() => undefined), 150);
}

export async function openFile(path: Path, view: View | null = null, selected: Id[] = []): Promise<void> {
  await reporting(
    inTurn(async () => {
      const { view: from, trail, document } = getState();
      await show(path, view, selected);
      if (from && !sameView(from, view)) setState({ trail: [...trail.slice(-20), from] });
      if (document?.path !== path) await refreshWorkspace();
    }),
  );
}

export function openView(view: View, selected: Id[] = []): Promise<void> {
  return openFile(view.path, view, selected);
}

export async function goBack(): Promise<void> {
  const { trail } = getState();
  const view = trail.at(-1);
  if (!view) return;
  await openView(view);
  setState({ trail: trail.slice(0, -1) });
}

/** Opens the canvas that draws a place in a file, with the thing there selected. */
export async function openPlace(path: Path, offset: number): Promise<void> {
  const found = await reporting(request("locate", { path, offset }));
  if (found) await openFile(path, found.view ?? null, found.id ? [found.id] : []);
  setState({ functionTab: "canvas" });
}

async function openFirst(): Promise<void> {
  const place = new URLSearchParams(location.hash.slice(1));
  const files = getState().workspace?.files ?? [];
  const size = ({ views = [] }: FileEntry): number => views.filter(({ kind }) => kind !== "function").length;
  const [largest] = files.filter(size).sort((a, b) => size(b) - size(a));
  const file = files.find(({ path }) => path === place.get("path")) ?? largest;
  if (file) await show(file.path, file.views?.find(({ name }) => name === place.get("name")) ?? null);
  await refreshWorkspace();
}

async function poll(): Promise<void> {
  try {
    const status = await request("status", {});
    const first = !getState().workspace;
    if (status.generation !== getState().status.generation) await reload(status);
    if (first) await openFirst();
    if (getState().offline) setState({ offline: null });
  } catch (error) {
    setState({ offline: messageOf(error) });
  }
}

export function startSession(): void {
  const look = (): void => void (waiting === 0 && inTurn(poll));
  look();
  setInterval(look, 1000);
  addEventListener("focus", look);
  addEventListener("beforeunload", (event) => getState().typed !== null && event.preventDefault());
}
