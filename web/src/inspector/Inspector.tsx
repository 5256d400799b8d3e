import { Copy, Package, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import { copySelection, deleteSelection, extractFunction } from "../mapper/gestures";
import type { Model } from "../state/model";
import { usePreferences } from "../state/preferences";
import { useStore } from "../state/store";
import { Button } from "../ui/Button";
import { Splitter } from "../ui/Splitter";
import { BoxPanel } from "./BoxPanel";
import { FieldPanel } from "./FieldPanel";
import { FlowPanel } from "./FlowPanel";
import { FunctionPanel } from "./FunctionPanel";
import { Panel } from "./parts";
import { LoopPanel, StepPanel } from "./StepPanel";

function Contents({ model }: { model: Model }): ReactElement {
  const selection = useStore((state) => state.selection);
  const { view, function: details } = model.canvas;
  if (selection.length > 1) {
    return (
      <Panel kind="Selection" title={`${selection.length} items`}>
        <Button icon={Package} tone="primary" onClick={extractFunction}>
          Make function…
        </Button>
        <Button icon={Copy} onClick={() => void copySelection()}>
          Copy
        </Button>
        <Button icon={Trash2} onClick={() => void deleteSelection()}>
          Delete
        </Button>
      </Panel>
    );
  }
  const id = selection[0] ?? view.step;
  const thing = id === undefined ? undefined : model.things.get(id);
  switch (thing?.kind) {
    case "source":
    case "target":
      return <FieldPanel key={id} model={model} thing={thing} />;
    case "box":
    case "input":
      return <BoxPanel key={thing.box.id} model={model} box={thing.box} />;
    case "step":
      return <StepPanel key={id} view={view} step={thing.step} loop={thing.loop} />;
    case "loop":
      return <LoopPanel key={id} model={model} loop={thing.loop} />;
    default:
      return details ? <FunctionPanel view={view} details={details} /> : <FlowPanel canvas={model.canvas} />;
  }
}

export function Inspector({ model }: { model: Model }): ReactElement | null {
  const width = usePreferences((state) => state.inspectorWidth);
  const { view } = model.canvas;
  const selected = useStore((state) => state.selection.length > 0);
  // The rules need the room, and are edited in place.
  if (view.kind === "sync" && !view.step && !selected) return null;
  return (
    <aside className="inspector" aria-label="Inspector" style={{ width }}>
      <Splitter
        label="Width of the inspector"
        side="left"
        size={width}
        min={200}
        max={520}
        onResize={(size) => usePreferences.setState({ inspectorWidth: size })}
      />
      <Contents model={model} />
    </aside>
  );
}
