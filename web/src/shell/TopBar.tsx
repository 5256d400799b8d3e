import {
  ArrowLeft,
  Check,
  Command,
  FlaskConical,
  ListChecks,
  PanelLeft,
  Play,
  Plus,
  Redo2,
  RefreshCw,
  Save,
  Square,
  SquareFunction,
  SunMoon,
  Undo2,
  Workflow,
} from "lucide-react";
import type { ReactElement } from "react";
import { addFunction } from "../functions/manage";
import type { Workspace } from "../protocol";
import { newMapping } from "../start/endpointDialogs";
import { redo, save, undo } from "../state/edits";
import { toggleSidebar, toggleTheme, usePreferences } from "../state/preferences";
import { cancelRun, runTests } from "../state/runs";
import { goBack, openView } from "../state/session";
import { useStore } from "../state/store";
import { Button, IconButton } from "../ui/Button";
import { openMenu } from "../ui/overlays";
import { Tabs } from "../ui/Tabs";
import { runCurrent, searchCommands } from "./commands";

const viewIcons = { flow: Workflow, sync: RefreshCw, function: SquareFunction };

function ViewTabs(): ReactElement | null {
  const views = useStore((state) => state.document?.views);
  const library = useStore((state) => !!state.document?.library);
  const current = useStore((state) => state.view);
  if (!views) return null;
  const additions = [
    { label: "New mapping…", icon: Workflow, disabled: library, run: () => newMapping("flow") },
    { label: "New sync…", icon: RefreshCw, disabled: library, run: () => newMapping("sync") },
    { label: "New function…", icon: SquareFunction, run: () => addFunction() },
  ];
  return (
    <>
      <Tabs
        label="Flows and functions"
        tabs={views.map(({ kind, name }) => ({ id: `${kind} ${name}`, label: name, icon: viewIcons[kind] }))}
        current={current ? `${current.kind} ${current.name}` : undefined}
        onPick={(id) =>
          views.filter(({ kind, name }) => id === `${kind} ${name}`).forEach((view) => void openView(view))
        }
      />
      <IconButton icon={Plus} label="Add to this file" onClick={(event) => openMenu(event, additions)} />
    </>
  );
}

export function TopBar({ workspace }: { workspace: Workspace }): ReactElement {
  const status = useStore((state) => state.status);
  const kind = useStore((state) => state.view?.kind);
  const open = useStore((state) => !!state.document);
  const dirty = useStore((state) => state.status.dirty.length > 0 || state.typed !== null);
  const running = useStore((state) => state.run?.state === "running");
  const before = useStore((state) => state.trail.at(-1));
  const width = usePreferences((state) => (state.sidebar ? state.sidebarWidth : undefined));
  return (
    <header className="top">
      <div className="brand" style={{ width }}>
        <img src="/icon.svg" alt="" width={18} height={18} />
        <h1>Tenon</h1>
        <span className="muted clip grow" title={workspace.sample ? "A temporary copy to explore" : workspace.name}>
          {workspace.sample ? "sample" : workspace.name}
        </span>
        <IconButton icon={PanelLeft} label="Show or hide the sidebar" keys="Ctrl+B" onClick={toggleSidebar} />
      </div>
      <IconButton
        icon={ArrowLeft}
        label={before ? `Back to ${before.name}` : "Back"}
        keys="Alt+Left"
        disabled={!before}
        onClick={() => void goBack()}
      />
      <ViewTabs />
      <span className="grow" />
      <IconButton
        icon={Undo2}
        label={status.undo ? `Undo: ${status.undo}` : "Undo"}
        keys="Ctrl+Z"
        disabled={!status.undo}
        onClick={() => void undo()}
      />
      <IconButton
        icon={Redo2}
        label={status.redo ? `Redo: ${status.redo}` : "Redo"}
        keys="Ctrl+Shift+Z"
        disabled={!status.redo}
        onClick={() => void redo()}
      />
      <IconButton icon={Command} label="Search commands and files" keys="Ctrl+K" onClick={searchCommands} />
      <IconButton icon={SunMoon} label="Switch between light and dark" onClick={toggleTheme} />
      <span className="rule" />
      <Button
        icon={dirty ? Save : Check}
        tone={dirty ? undefined : "quiet"}
        title="Ctrl+S"
        disabled={!dirty}
        style={{ width: 76 }}
        onClick={() => void save()}
      >
        {dirty ? "Save" : "Saved"}
      </Button>
      <Button icon={FlaskConical} title="Run this file's tests (T)" disabled={!open} onClick={() => void runTests()}>
        Test
      </Button>
      {running ? (
        <Button icon={Square} tone="danger" onClick={() => void cancelRun()}>
          Stop
        </Button>
      ) : (
        <Button
          icon={kind === "sync" ? ListChecks : Play}
          tone="primary"
          title="Ctrl+Enter"
          disabled={!kind || kind === "function"}
          onClick={runCurrent}
        >
          {kind === "sync" ? "Plan" : "Run"}
        </Button>
      )}
    </header>
  );
}
