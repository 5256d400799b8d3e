import { ChevronRight, Plus, SquareFunction } from "lucide-react";
import { useMemo, useState, type HTMLAttributes, type ReactElement } from "react";
import { beginDrag } from "../mapper/drag";
import { addBox, selectedEnds } from "../mapper/gestures";
import type { PaletteEntry } from "../protocol";
import { openView } from "../state/session";
import { useStore } from "../state/store";
import { IconButton } from "../ui/Button";
import { matches, SearchField } from "../ui/fields";
import { moveFocus } from "../ui/focus";
import { openMenu, type MenuItem } from "../ui/overlays";
import { addFunction } from "./manage";
import { entryMenu, groupMenu } from "./paletteMenus";
import { arrange, entriesBelow, type Group } from "./paletteTree";

/** Offers a menu, and the keys that it names. */
function menuHandlers(menu: () => MenuItem[]): HTMLAttributes<HTMLElement> {
  return {
    onContextMenu: (event) => menu().length > 0 && openMenu(event, menu()),
    onKeyDown: (event) => {
      const keys =
        event.ctrlKey || event.metaKey ? `Ctrl+${event.key.toUpperCase()}` : event.key.replace("Delete", "Del");
      const item = menu().find(({ hint }) => hint === keys);
      if (item || keys === "Del") event.preventDefault();
      if (!item?.disabled) item?.run();
    },
  };
}

function Entry({ entry, depth }: { entry: PaletteEntry; depth: number }): ReactElement {
  const { name, definition, signature, comment } = entry;
  return (
    <button
      className={`item entry ${entry.origin}`}
      style={{ paddingLeft: 8 + depth * 10 }}
      aria-label={name}
      title={`${signature}\n${comment}`}
      onPointerDown={(event) => beginDrag(event, { function: name })}
      onDoubleClick={() => void (definition ? openView(definition) : addBox(name, selectedEnds()))}
      {...menuHandlers(() => entryMenu(entry))}
    >
      <SquareFunction size={12} />
      <span className="clip code">{definition?.name ?? name}</span>
    </button>
  );
}

function Branch({ group, depth, searching }: { group: Group; depth: number; searching: boolean }): ReactElement | null {
  const [toggled, setToggled] = useState(depth === 0 || group.origin !== "builtin");
  const count = entriesBelow(group).length;
  if (searching && count === 0) return null;
  const open = searching || toggled;
  return (
    <>
      <button
        className="item"
        style={{ paddingLeft: 8 + depth * 10 }}
        aria-expanded={open}
        aria-label={group.label}
        onClick={() => setToggled(!toggled)}
        {...menuHandlers(() => groupMenu(group))}
      >
        <ChevronRight size={12} className="chevron" />
        <span className={`clip grow ${depth === 0 ? "strong" : ""}`}>{group.label}</span>
        <span className="hint">{count}</span>
      </button>
      {open &&
        group.groups.map((below) => <Branch key={below.key} group={below} depth={depth + 1} searching={searching} />)}
      {open &&
        group.entries.map((entry) => <Entry key={entry.name + entry.signature} entry={entry} depth={depth + 1} />)}
    </>
  );
}

export function Palette(): ReactElement | null {
  const palette = useStore((state) => state.palette);
  const [query, setQuery] = useState("");
  const found = useMemo(() => {
    const byName = palette.filter(({ name, group }) => matches(query, name, group));
    return byName.length ? byName : palette.filter(({ comment }) => matches(query, comment));
  }, [palette, query]);
  if (palette.length === 0) return null;
  return (
    <section className="palette" aria-label="Palette" onKeyDown={(event) => moveFocus(event, "input, .item")}>
      <header className="heading">
        <h2>Functions</h2>
        <IconButton icon={Plus} label="New function" onClick={() => addFunction()} />
      </header>
      <SearchField label="Search functions" value={query} onChange={setQuery} />
      <div className="scrolling">
        {arrange(found).map((group) => (
          <Branch key={group.key} group={group} depth={0} searching={!!query} />
        ))}
        {found.length === 0 && <p className="hint">No function matches. Make your own with +.</p>}
      </div>
    </section>
  );
}
