import { Background, ReactFlow, useReactFlow, useViewport, ViewportPortal, type NodeChangeset } from "@xyflow/react";
import { useEffect, useLayoutEffect, useMemo, useRef, type ReactElement } from "react";
import type { Id } from "../protocol";
import { openView } from "../state/session";
import { getState, select, useStore } from "../state/store";
import { openMenu } from "../ui/overlays";
import { nodeTypes, type BoxNodeType } from "./BoxNode";
import { canvasMenu, chooseBox } from "./gestures";
import type { Layout, Point } from "./layout";
import { rowHeight } from "./rows";
import { Wires, type Scene } from "./Wires";

interface Props extends Scene {
  layout: Layout;
  /** Where the user has put boxes. It is not saved. */
  moved: Record<Id, Point>;
  onMove: (moved: Record<Id, Point>) => void;
}

/** Boxes are handed to React Flow by bands of this height, so that most scrolling changes none. */
const band = 400;
const multiSelectionKeys = ["Shift", "Control", "Meta"];
const middleButton = [1];
const proOptions = { hideAttribution: true };

/** The boxes and links between the two trees. */
export function Board({ layout, moved, onMove, ...scene }: Props): ReactElement {
  const { model, lit, scroll, width, height } = scene;
  const flow = useReactFlow();
  const viewport = useViewport();
  const selection = useStore((state) => state.selection);
  const places = useMemo(
    () => new Map([...layout.places].map(([id, place]) => [id, { ...place, ...moved[id] }])),
    [layout, moved],
  );

  // The canvas scrolls with the target, so that a field's boxes stay beside it.
  const line = Math.floor(scroll.target / rowHeight);
  const [above = 0, below = above] = layout.anchors.slice(line, line + 2);
  const anchor = scroll.target && above + (below - above) * (scroll.target / rowHeight - line);
  const { viewportInitialized: ready, setViewport, getViewport } = flow;
  useLayoutEffect(() => {
    if (ready) void setViewport({ x: 0, y: -anchor * layout.zoom, zoom: layout.zoom });
  }, [ready, setViewport, anchor, layout.zoom]);

  const revealed = useRef<Id[]>(null);
  useEffect(() => {
    if (!ready || revealed.current === selection) return;
    revealed.current = selection;
    const place = selection.length === 1 ? places.get(selection[0] ?? "") : undefined;
    if (!place) return;
    const { x, y, zoom } = getViewport();
    const thing = model.things.get(selection[0] ?? "");
    // A box that is partly in sight may be under the pointer, and stays. A new one comes fully into sight.
    const least = thing?.kind === "box" && thing.box.loose ? place.height * zoom : 24;
    const into = (offset: number, start: number, size: number, room: number): number =>
      (start + size) * zoom + offset < least || start * zoom + offset > room - least
        ? room / 2 - (start + size / 2) * zoom
        : offset;
    void setViewport({ x: into(x, place.x, place.width, width), y: into(y, place.y, place.height, height), zoom });
  }, [ready, model, selection, places, getViewport, setViewport, width, height]);

  const top = (Math.floor(-viewport.y / viewport.zoom / band) - 0.5) * band;
  const bottom = Math.ceil((height - viewport.y) / viewport.zoom / band) * band;
  const nodes = useMemo(
    () =>
      model.canvas.boxes.flatMap((box): BoxNodeType[] => {
        const place = places.get(box.id);
        if (!place || place.y + place.height < top || place.y > bottom) return [];
        const { x, y, ...size } = place;
        const data = { box, lit: lit.has(box.id) };
        return [
          {
            id: box.id,
            type: "box",
            position: { x, y },
            ...size,
            measured: size,
            data,
            selected: selection.includes(box.id),
            ariaLabel: `Box ${box.title}`,
          },
        ];
      }),
    [model, places, lit, selection, top, bottom],
  );

  function onNodesChange(changeset: NodeChangeset<BoxNodeType>): void {
    const changes = [...changeset];
    const picked = new Set(getState().selection.filter((id) => places.has(id)));
    const positions: Record<Id, Point> = {};
    for (const change of changes) {
      if (change.type === "select") picked[change.selected ? "add" : "delete"](change.id);
      if (change.type === "position" && change.position) positions[change.id] = change.position;
    }
    if (changes.some(({ type }) => type === "select")) select(...picked);
    if (Object.keys(positions).length) onMove({ ...moved, ...positions });
  }

  return (
    <ReactFlow
      {...{ nodes, nodeTypes, onNodesChange, proOptions }}
      aria-label="Canvas"
      minZoom={0.3}
      maxZoom={1.6}
      panOnScroll
      panOnDrag={middleButton}
      selectionOnDrag
      selectionKeyCode={null}
      multiSelectionKeyCode={multiSelectionKeys}
      deleteKeyCode={null}
      nodesConnectable={false}
      zoomOnDoubleClick={false}
      onPaneClick={(event) => {
        if (!(event.target instanceof Element) || event.target.closest(".wire")) return;
        select();
        if (event.detail === 2) chooseBox();
      }}
      onPaneContextMenu={(event) => openMenu(event, canvasMenu())}
      onNodeContextMenu={(event, { id }) => {
        if (!selection.includes(id)) select(id);
        openMenu(event, canvasMenu());
      }}
      onNodeDoubleClick={(_, { data: { box } }) => box.definition && void openView(box.definition)}
    >
      <Background gap={rowHeight / 1.5} size={1} color="var(--dots)" />
      <ViewportPortal>
        <Wires {...scene} {...{ places, viewport }} />
      </ViewportPortal>
    </ReactFlow>
  );
}
