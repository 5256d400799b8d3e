import {
  Braces,
  Brackets,
  Calendar,
  ChevronRight,
  CircleAlert,
  Clock,
  Dot,
  Hash,
  Repeat,
  ToggleLeft,
  Type,
  type LucideIcon,
} from "lucide-react";
import { createElement, useLayoutEffect, useRef, type KeyboardEvent, type ReactElement } from "react";
import type { Field, Id } from "../protocol";
import type { FieldThing, Model, Side } from "../state/model";
import { select, toggleSelected, useStore } from "../state/store";
import { openMenu } from "../ui/overlays";
import { beginDrag, beginLink, endLink } from "./drag";
import { chooseSource } from "./gestures";
import { rowHeight, type Rows } from "./rows";
import { fieldMenu, renameField } from "./shapes";
import { ValueText } from "./ValueText";

const typeIcons: [RegExp, LucideIcon][] = [
  [/^(int|decimal|float)/, Hash],
  [/^(time\b|duration)/, Clock],
  [/^(date|timestamp)/, Calendar],
  [/^bool/, ToggleLeft],
  [/^text/, Type],
];

function iconOf({ shape, type }: Field): LucideIcon {
  if (shape !== "value") return shape === "list" ? Brackets : Braces;
  return typeIcons.find(([pattern]) => pattern.test(type))?.[1] ?? Dot;
}

interface Props {
  model: Model;
  side: Side;
  rows: Rows;
  lit: Set<Id>;
  scroll: number;
  height: number;
  onScroll: (top: number) => void;
  onToggle: (thing: FieldThing, open: boolean) => void;
}

interface RowProps extends Pick<Props, "model" | "onToggle"> {
  thing: FieldThing;
  line: number;
  open: boolean;
  lit: boolean;
}

const opens = ({ field, children }: FieldThing): boolean => children.length > 0 || !!field.expandable;

function Row({ model, thing, line, open, lit, onToggle }: RowProps): ReactElement {
  const { field, kind: side } = thing;
  const { id } = field;
  const selected = useStore((state) => state.selection.includes(id));
  const value = useStore((state) => state.preview?.values[id]);
  const loop = model.loopOf.get(id);
  const linked = side === "source" ? model.linksFrom.has(id) : model.linkTo.has(id) || !!field.text;
  const problem = field.missing ? "This field is no longer in the shape" : field.problems?.[0]?.message;
  const classes = ["field", lit && "lit", linked && "linked", problem && "broken", !thing.parent && "root"];
  return (
    <div
      id={`${side}-line-${line}`}
      className={classes.filter(Boolean).join(" ")}
      role="treeitem"
      aria-label={thing.label}
      aria-level={thing.depth + 1}
      aria-selected={selected}
      aria-expanded={opens(thing) ? open : undefined}
      title={problem ?? `${thing.label}: ${field.type || "any type"}`}
      style={{ top: line * rowHeight, paddingLeft: (side === "target" ? 10 : 2) + Math.min(thing.depth, 9) * 10 }}
      {...{ [side === "source" ? "data-from" : "data-to"]: id }}
      onPointerDown={(event) => beginDrag(event, side === "source" ? { from: id } : { to: id })}
      onClick={(event) => {
        if (side === "target" && endLink(id)) return;
        (event.shiftKey || event.ctrlKey || event.metaKey ? toggleSelected : select)(id);
      }}
      onDoubleClick={() => opens(thing) && onToggle(thing, !open)}
      onContextMenu={(event) => {
        select(id);
        openMenu(event, fieldMenu(model, thing));
      }}
    >
      <span
        className="twisty"
        onClick={(event) => {
          if (!opens(thing)) return;
          event.stopPropagation();
          onToggle(thing, !open);
        }}
        onDoubleClick={(event) => event.stopPropagation()}
      >
        {opens(thing) && <ChevronRight size={12} />}
      </span>
      {createElement(problem ? CircleAlert : iconOf(field), { size: 12, className: "type-icon" })}
      <span className="name">
        {field.name}
        {field.required && side === "target" && (
          <span className={linked || field.shape !== "value" ? "muted" : "required"}>*</span>
        )}
      </span>
      {loop ? (
        <button
          className="loop-chip"
          tabIndex={-1}
          aria-label={`Loop of ${field.name}`}
          onClick={(event) => {
            event.stopPropagation();
            select(loop.id);
          }}
        >
          <Repeat size={10} /> each {loop.variable}
        </button>
      ) : field.detail ? (
        <span className="detail">{field.detail}</span>
      ) : opens(thing) ? null : value === undefined || (side === "target" && !linked && value === null) ? (
        <span className="detail">{field.type}</span>
      ) : (
        <ValueText value={value} />
      )}
      <span className="port" onClick={() => side === "source" && beginLink(id)} />
    </div>
  );
}

/** Draws only the lines that are on screen. */
export function FieldTree({ model, side, rows, lit, scroll, height, onScroll, onToggle }: Props): ReactElement {
  const ref = useRef<HTMLDivElement>(null);
  const current = useStore((state) => rows.lineOf.get(state.selection.at(-1) ?? ""));
  useLayoutEffect(() => {
    if (ref.current && Math.abs(ref.current.scrollTop - scroll) >= 1) ref.current.scrollTop = scroll;
  }, [scroll]);

  function onKeyDown(event: KeyboardEvent): void {
    const thing = rows.things[current ?? -1];
    const at = current ?? -1;
    const page = Math.floor(height / rowHeight);
    const jumps: Record<string, number> = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      PageDown: at + page,
      PageUp: at - page,
      Home: 0,
      End: Infinity,
    };
    const jump = jumps[event.key];
    if (jump !== undefined) {
      const next = rows.things[Math.max(0, Math.min(rows.things.length - 1, jump))];
      if (next) select(next.field.id);
    } else if (!thing || event.ctrlKey || event.metaKey || event.altKey) {
      return;
    } else if (event.key === "ArrowRight") {
      if (opens(thing)) onToggle(thing, true);
    } else if (event.key === "ArrowLeft") {
      if (rows.open.has(thing.field.id) && opens(thing)) onToggle(thing, false);
      else if (thing.parent) select(thing.parent.field.id);
    } else if (event.key === "Enter" && side === "source") {
      beginLink(thing.field.id);
      document.querySelector<HTMLElement>(".tree.target")?.focus();
    } else if (event.key === "Enter") {
      if (!endLink(thing.field.id)) chooseSource(thing.field.id);
    } else if (event.key === "F2" && thing.parent?.field.editable) {
      renameField(thing);
    } else {
      return;
    }
    event.preventDefault();
  }

  const root = model.roots[side][0]?.field;
  const first = Math.max(0, Math.floor(scroll / rowHeight) - 4);
  return (
    <div
      ref={ref}
      className={`tree ${side}`}
      role="tree"
      aria-label={side === "source" ? "Sources" : "Target"}
      aria-activedescendant={current === undefined ? undefined : `${side}-line-${current}`}
      data-to={side === "target" && root?.editable ? root.id : undefined}
      tabIndex={0}
      onScroll={(event) => onScroll(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
      onContextMenu={(event) => {
        const thing = rows.things[current ?? -1];
        if (thing) openMenu(event, fieldMenu(model, thing));
      }}
    >
      <div style={{ height: (rows.things.length + 1) * rowHeight }}>
        {rows.things.slice(first, first + Math.ceil(height / rowHeight) + 8).map((thing, index) => {
          const { id } = thing.field;
          return (
            <Row
              key={id}
              {...{ model, thing, onToggle }}
              line={first + index}
              open={rows.open.has(id)}
              lit={lit.has(id)}
            />
          );
        })}
      </div>
      {side === "target" && root?.editable && rows.things.length < 4 && (
        <p className="drop-hint hint">Drop a field here to add it</p>
      )}
    </div>
  );
}
