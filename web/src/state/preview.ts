import type { Preview } from "../protocol";
import { messageOf } from "../ui/overlays";
import { request } from "./api";
import { getState, setState, type State } from "./store";

let busy = false;
let outdated = false;

function failed(error: unknown): Preview {
  const problems = [{ severity: "error" as const, code: "", message: messageOf(error) }];
  return { table: { columns: [], rows: [], more: false }, fields: [], values: {}, records: 0, rejected: 0, problems };
}

/** One preview is under way at a time, and edits made meanwhile share the next. */
export async function refreshPreview(): Promise<void> {
  outdated = true;
  if (busy) return;
  busy = true;
  while (outdated) {
    outdated = false;
    const { view, record, samples, params, inputs } = getState();
    if (!view) break;
    const preview = await request("preview", { view, record, samples, params, inputs }).catch(failed);
    if (getState().view !== view) continue;
    setState({ preview });
    if (record > 0 && preview.records > 0 && record >= preview.records) previewWith({ record: preview.records - 1 });
  }
  busy = false;
}

export function previewWith(change: Partial<Pick<State, "record" | "samples" | "params" | "inputs">>): void {
  setState(change);
  void refreshPreview();
}

/** Without the entry if the text is null. */
export function withEntry(entries: Record<string, string>, name: string, text: string | null): Record<string, string> {
  const others = Object.entries(entries).filter(([other]) => other !== name);
  return Object.fromEntries(text === null ? others : [...others, [name, text]]);
}
