import { ReactFlowProvider, useReactFlow } from "@xyflow/react";
import { ChevronLeft, ChevronRight, LayoutGrid, Package, Plus, Sparkles } from "lucide-react";
import { useLayoutEffect, useMemo, useRef, useState, type ReactElement } from "react";
import type { Id } from "../protocol";
import { chooseInput } from "../start/endpointDialogs";
import { labelOf, pathThrough, type Model, type Side } from "../state/model";
import { usePreferences } from "../state/preferences";
import { previewWith } from "../state/preview";
import { useStore } from "../state/store";
import { Button, IconButton } from "../ui/Button";
import { SearchField } from "../ui/fields";
import { stopTyping } from "../ui/focus";
import { Empty } from "../ui/Notice";
import { Splitter } from "../ui/Splitter";
import { reviewProposals } from "./AutoLink";
import { Board } from "./Board";
import { useDragging } from "./drag";
import { FieldTree } from "./FieldTree";
import { chooseBox, extractFunction } from "./gestures";
import { layOut, type Point } from "./layout";
import { addField } from "./shapes";
import { useTree } from "./useTree";

const unmoved: Record<Id, Point> = {};

function RecordChooser(): ReactElement | null {
  const record = useStore((state) => state.record);
  const records = useStore((state) => state.preview?.records ?? 0);
  if (records < 2) return null;
  return (
    <span className="record-chooser">
      <IconButton
        icon={ChevronLeft}
        label="Previous record"
        keys="["
        disabled={record === 0}
        onClick={() => previewWith({ record: record - 1 })}
      />
      <span title="The sample record whose values are shown">
        {record + 1} of {records}
      </span>
      <IconButton
        icon={ChevronRight}
        label="Next record"
        keys="]"
        disabled={record + 1 >= records}
        onClick={() => previewWith({ record: record + 1 })}
      />
    </span>
  );
}

function Guidance({ model }: { model: Model }): ReactElement | null {
  const pending = useDragging((state) => state.pending);
  const { links, boxes, steps, view } = model.canvas;
  if (pending !== null) {
    return (
      <div className="board-note" role="status">
        Linking <b>{labelOf(model, pending)}</b>. Pick where it goes, or press <kbd>Esc</kbd>
      </div>
    );
  }
  if (links.length > 0 || boxes.length > 0) return null;
  const joining = steps.find(({ id }) => id === view.step)?.kind === "join";
  return (
    <div className="board-empty">
      <Empty title={joining ? "Draw the keys of this join" : "Nothing is linked yet"}>
        {joining
          ? "Drag from a field on the left to the one that it must equal."
          : "Drag from a field on the left to one on the right. Let go in between to add a function."}
        {!view.step && view.kind === "flow" && (
          <Button icon={Sparkles} tone="primary" onClick={() => void reviewProposals()}>
            Link automatically
          </Button>
        )}
      </Empty>
    </div>
  );
}

function Panes({ model }: { model: Model }): ReactElement {
  const selection = useStore((state) => state.selection);
  const preferences = usePreferences();
  const { setViewport } = useReactFlow();
  const board = useRef<HTMLDivElement>(null);
  const [{ width, height }, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measure = (): void =>
      setSize({ width: board.current?.clientWidth ?? 0, height: board.current?.clientHeight ?? 0 });
    const observer = new ResizeObserver(measure);
    if (board.current) observer.observe(board.current);
    measure();
    return () => observer.disconnect();
  }, []);

  const lit = useMemo(() => pathThrough(model, selection), [model, selection]);
  const source = useTree(model, "source", selection, lit, height);
  const target = useTree(model, "target", selection, lit, height);
  const layout = useMemo(() => layOut(model, target.rows, width), [model, target.rows, width]);
  // An id names a place in the text, so positions hold only while the same boxes are there.
  const boxes = useMemo(() => model.canvas.boxes.map(({ id, title }) => id + title).join(), [model]);
  const [arranged, setArranged] = useState({ boxes, moved: unmoved });
  const moved = arranged.boxes === boxes ? arranged.moved : unmoved;
  const setMoved = (to: Record<Id, Point>): void => setArranged({ boxes, moved: to });
  const [root] = model.roots.target;

  function tree(side: Side, action: ReactElement | false | undefined): ReactElement {
    const { query, setQuery, ...state } = side === "source" ? source : target;
    const size = preferences[`${side}Width`];
    return (
      <section className={`side ${side}`} style={{ width: size }}>
        <header className="bar">
          <SearchField label={`Find a ${side} field`} value={query} onChange={setQuery} />
          {action}
          <Splitter
            label={`Width of the ${side}`}
            side={side === "source" ? "right" : "left"}
            size={size}
            min={150}
            max={480}
            onResize={(to) => usePreferences.setState({ [`${side}Width`]: to })}
          />
        </header>
        <FieldTree {...{ model, side, lit, height }} {...state} />
      </section>
    );
  }

  return (
    <div className="mapper">
      {tree(
        "source",
        model.canvas.view.kind !== "function" && <IconButton icon={Plus} label="Add an input" onClick={chooseInput} />,
      )}
      <section className="middle">
        <header className="bar">
          <Button icon={Plus} tone="quiet" title="Add a function or constant (A)" onClick={() => chooseBox()}>
            Box
          </Button>
          <Button
            icon={Sparkles}
            tone="quiet"
            title="Link fields whose names are alike (L)"
            onClick={() => void reviewProposals()}
          >
            Auto-link
          </Button>
          <IconButton
            icon={Package}
            label="Make a function of the selected boxes"
            keys="Ctrl+G"
            onClick={extractFunction}
          />
          <IconButton
            icon={LayoutGrid}
            label="Tidy the boxes"
            onClick={() => {
              setMoved({});
              target.onScroll(0);
              void setViewport({ x: 0, y: 0, zoom: layout.zoom });
            }}
          />
          <span className="grow" />
          <RecordChooser />
        </header>
        <div ref={board} className="board" data-canvas onPointerDownCapture={stopTyping}>
          {width > 0 && (
            <Board
              {...{ model, lit, layout, moved, width, height }}
              rows={{ source: source.rows, target: target.rows }}
              scroll={{ source: source.scroll, target: target.scroll }}
              onMove={setMoved}
            />
          )}
          <Guidance model={model} />
        </div>
      </section>
      {tree(
        "target",
        root?.field.editable && <IconButton icon={Plus} label="Add a target field" onClick={() => addField(root)} />,
      )}
    </div>
  );
}

export function Mapper({ model }: { model: Model }): ReactElement {
  return (
    <ReactFlowProvider>
      <Panes model={model} />
    </ReactFlowProvider>
  );
}
