// Every action that has a key, or that Ctrl+K finds.
import { addFunction, exportLibraries, importBundle } from "../functions/manage";
import { saveTest } from "../dock/saveTest";
import { reviewProposals } from "../mapper/AutoLink";
import { beginLink, useDragging } from "../mapper/drag";
import {
  chooseBox,
  copySelection,
  cutSelection,
  deleteSelection,
  extractFunction,
  paste,
  selectAllBoxes,
} from "../mapper/gestures";
import { showPlan } from "../rules/PlanDialog";
import { chooseInput, chooseTarget, newMapping } from "../start/endpointDialogs";
import { newLibrary, newProject, newScript } from "../start/newFiles";
import { redo, save, undo } from "../state/edits";
import { toggleSidebar, toggleTheme } from "../state/preferences";
import { previewWith } from "../state/preview";
import { cancelRun, runTests, startRun } from "../state/runs";
import { goBack, openFile, openView } from "../state/session";
import { getState, select, type State } from "../state/store";
import { isTyping, stopTyping } from "../ui/focus";
import { useOverlays } from "../ui/overlays";
import { pick } from "../ui/Picker";

interface Command {
  label: string;
  keys?: string[];
  /** Its key also works while the user is typing. */
  anywhere?: boolean;
  when?: (state: State) => unknown;
  run: () => unknown;
}

const inFile = ({ document }: State): boolean => !!document;
const inFlow = ({ view }: State): boolean => view?.kind === "flow";
const drawing = ({ view, functionTab }: State): boolean =>
  !!view && functionTab === "canvas" && (view.kind !== "sync" || !!view.step);
const selecting = (state: State): boolean => state.selection.length > 0 && state.functionTab === "canvas";
const copying = (state: State): boolean => selecting(state) && !getSelection()?.toString();

/** A sync is never run unseen: it shows its plan first. */
export function runCurrent(): void {
  const { view } = getState();
  if (view?.kind === "sync") showPlan(view);
  else if (view?.kind === "flow") void startRun(view.name);
  else void runTests();
}

function stepRecord(by: number): void {
  const { record, preview } = getState();
  if (record + by >= 0 && record + by < (preview?.records ?? 0)) previewWith({ record: record + by });
}

function cancel(): void {
  if (useDragging.getState().pending === null) select();
  beginLink(null);
}

const commands: Command[] = [
  { label: "Save", keys: ["Ctrl+S"], anywhere: true, run: save },
  { label: "Undo", keys: ["Ctrl+Z"], run: undo },
  { label: "Redo", keys: ["Ctrl+Shift+Z", "Ctrl+Y"], run: redo },
  { label: "Run", keys: ["Ctrl+Enter"], anywhere: true, when: inFile, run: runCurrent },
  { label: "Run the whole script", when: inFlow, run: () => startRun() },
  { label: "Cancel the run", when: ({ run }) => run?.state === "running", run: cancelRun },
  { label: "Run the tests", keys: ["T"], when: inFile, run: runTests },
  { label: "Save the sample and result as a test", when: inFlow, run: saveTest },
  { label: "Add a box", keys: ["A"], when: drawing, run: () => chooseBox() },
  { label: "Link automatically", keys: ["L"], when: drawing, run: () => reviewProposals() },
  { label: "Make a function of the selected boxes", keys: ["Ctrl+G"], when: drawing, run: extractFunction },
  { label: "Select all boxes", keys: ["Ctrl+A"], when: drawing, run: selectAllBoxes },
  { label: "Cut", keys: ["Ctrl+X"], when: copying, run: cutSelection },
  { label: "Copy", keys: ["Ctrl+C"], when: copying, run: copySelection },
  { label: "Paste", when: drawing, run: () => paste() },
  { label: "Delete", keys: ["Delete", "Backspace"], when: selecting, run: deleteSelection },
  { label: "Select nothing", keys: ["Escape"], run: cancel },
  { label: "Next sample record", keys: ["]"], when: drawing, run: () => stepRecord(1) },
  { label: "Previous sample record", keys: ["["], when: drawing, run: () => stepRecord(-1) },
  { label: "Add an input", when: ({ view }) => view && view.kind !== "function", run: chooseInput },
  { label: "Choose the target", when: inFlow, run: chooseTarget },
  { label: "New mapping", keys: ["N"], run: () => newMapping("flow") },
  { label: "New sync", run: () => newMapping("sync") },
  { label: "New function", when: inFile, run: () => addFunction() },
  { label: "New script", run: () => newScript() },
  { label: "New project", run: newProject },
  { label: "New library", run: newLibrary },
  { label: "Export libraries", run: () => exportLibraries() },
  { label: "Import libraries", run: importBundle },
  { label: "Go back", keys: ["Alt+ArrowLeft"], when: ({ trail }) => trail.length, run: goBack },
  { label: "Show or hide the sidebar", keys: ["Ctrl+B"], anywhere: true, run: toggleSidebar },
  { label: "Switch between light and dark", run: toggleTheme },
  { label: "Search commands and files", keys: ["Ctrl+K"], anywhere: true, run: searchCommands },
];

const available = (): Command[] => commands.filter(({ when }) => !when || when(getState()));

export function searchCommands(): void {
  const files = getState().workspace?.files.filter(({ kind }) => kind === "script" || kind === "library") ?? [];
  pick({
    title: "Search commands and files",
    choices: [
      ...available().map(({ label, keys, run }) => ({ label, hint: keys?.[0]?.replace("Arrow", ""), run })),
      ...files.flatMap(({ path, kind, views = [] }) => [
        { label: path, hint: kind, run: () => openFile(path) },
        ...views.map((view) => ({ label: view.name, detail: path, hint: view.kind, run: () => openView(view) })),
      ]),
    ],
  });
}

function overlaid(): boolean {
  const { dialogs, menu } = useOverlays.getState();
  return dialogs.length > 0 || !!menu;
}

export function listenForKeys(): void {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || overlaid()) return;
    const { ctrlKey, metaKey, altKey, shiftKey, key, target } = event;
    const name = [
      (ctrlKey || metaKey) && "Ctrl",
      altKey && "Alt",
      shiftKey && "Shift",
      key.length === 1 ? key.toUpperCase() : key,
    ]
      .filter(Boolean)
      .join("+");
    const command = available().find(({ keys }) => keys?.includes(name));
    if (!command || (isTyping(target) && !command.anywhere)) return;
    event.preventDefault();
    stopTyping();
    if (target instanceof HTMLElement) target.focus();
    command.run();
  });
  addEventListener("paste", (event) => {
    if (!isTyping(event.target) && !overlaid() && drawing(getState()))
      void paste(event.clipboardData?.getData("text/plain"));
  });
  // A file dropped beside a drop zone must not replace the page.
  for (const type of ["dragover", "drop"] as const)
    addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
}
