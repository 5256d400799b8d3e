import { Unplug } from "lucide-react";
import { useLayoutEffect, type ReactElement } from "react";
import { Dock } from "../dock/Dock";
import { Bodies, LuaBody } from "../functions/Bodies";
import { FunctionBar } from "../functions/FunctionBar";
import { LibraryPage } from "../functions/LibraryPage";
import { Palette } from "../functions/Palette";
import { Referrers } from "../functions/Referrers";
import { Inspector } from "../inspector/Inspector";
import { DragLayer } from "../mapper/DragLayer";
import { Mapper } from "../mapper/Mapper";
import { Rules } from "../rules/Rules";
import { Welcome } from "../start/Welcome";
import { viewKey, type Model } from "../state/model";
import { usePreferences } from "../state/preferences";
import { useStore } from "../state/store";
import { StepBar } from "../steps/StepBar";
import { Empty, Notice } from "../ui/Notice";
import { OverlayHost } from "../ui/OverlayHost";
import { Splitter } from "../ui/Splitter";
import { Conflicts } from "./Conflicts";
import { Explorer } from "./Explorer";
import { TopBar } from "./TopBar";

function Stage({ model }: { model: Model }): ReactElement {
  const tab = useStore((state) => state.functionTab);
  const { view, function: details, rules } = model.canvas;
  if (details && tab === "sql") return <Bodies details={details} />;
  if (details && tab === "lua") return <LuaBody details={details} />;
  if (details && tab === "referrers") {
    return (
      <div className="page">
        <Referrers name={details.fullName} definition={view} />
      </div>
    );
  }
  return rules && !view.step ? <Rules model={model} rules={rules} /> : <Mapper model={model} />;
}

function Workbench(): ReactElement {
  const model = useStore((state) => state.model);
  const document = useStore((state) => state.document);
  if (!model) return document?.library ? <LibraryPage document={document} library={document.library} /> : <Welcome />;
  const { canvas } = model;
  return (
    <>
      {canvas.function ? <FunctionBar details={canvas.function} /> : <StepBar model={model} />}
      <div className="stage">
        <Stage key={viewKey(canvas.view)} model={model} />
        <Inspector model={model} />
        {canvas.damaged && (
          <Notice tone="warning">
            The text has a syntax error, so this is drawn only in part. Mend the text, or undo, to go on drawing.
          </Notice>
        )}
      </div>
    </>
  );
}

export function App(): ReactElement {
  const { theme, sidebar, sidebarWidth } = usePreferences();
  const workspace = useStore((state) => state.workspace);
  const offline = useStore((state) => state.offline);
  const path = useStore((state) => state.document?.path);
  const dirty = useStore((state) => state.status.dirty.length > 0);
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme ?? "";
  }, [theme]);
  useLayoutEffect(() => {
    document.title = `${dirty ? "• " : ""}${path ? `${path} – ` : ""}Tenon`;
  }, [path, dirty]);

  if (!workspace) {
    return offline ? (
      <Empty icon={Unplug} title="The designer cannot open">
        {offline}
      </Empty>
    ) : (
      <div aria-busy />
    );
  }
  return (
    <div className="app">
      <TopBar workspace={workspace} />
      <div className="below">
        {sidebar && (
          <aside className="sidebar" style={{ width: sidebarWidth }}>
            <Explorer workspace={workspace} />
            <Palette />
            <Splitter
              label="Width of the sidebar"
              side="right"
              size={sidebarWidth}
              min={160}
              max={420}
              onResize={(size) => usePreferences.setState({ sidebarWidth: size })}
            />
          </aside>
        )}
        <main>
          {offline && <Notice tone="error">{offline}</Notice>}
          <Conflicts />
          <Workbench />
          <Dock />
        </main>
      </div>
      <DragLayer />
      <OverlayHost />
    </div>
  );
}
