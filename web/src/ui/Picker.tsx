import { useContext, useLayoutEffect, useRef, useState, type ReactElement } from "react";
import { CloseDialog } from "./Dialog";
import { matches, SearchField } from "./fields";
import { openDialog } from "./overlays";

export interface Choice {
  label: string;
  detail?: string;
  hint?: string;
  run: () => unknown;
}

interface Props {
  title: string;
  choices: Choice[];
  /** Further choices made from what is typed. */
  fromQuery?: (query: string) => Choice[];
}

const shownAtMost = 100;

function rank({ label }: Choice, query: string): number {
  const [name, wanted] = [label.toLowerCase(), query.trim().toLowerCase()];
  return name === wanted ? 0 : name.startsWith(wanted) ? 1 : name.includes(wanted) ? 2 : 3;
}

function Picker({ title, choices, fromQuery }: Props): ReactElement {
  const close = useContext(CloseDialog);
  const ref = useRef<HTMLDialogElement>(null);
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  useLayoutEffect(() => ref.current?.showModal(), []);
  useLayoutEffect(() => {
    ref.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [active]);

  const found = choices
    .filter(({ label, detail, hint }) => matches(query, label, detail, hint))
    .sort((a, b) => rank(a, query) - rank(b, query));
  const shown = [...found.slice(0, shownAtMost), ...(query.trim() && fromQuery ? fromQuery(query) : [])];
  function choose(choice?: Choice): void {
    ref.current?.close();
    close();
    choice?.run();
  }
  return (
    <dialog
      ref={ref}
      className="picker"
      aria-label={title}
      onCancel={close}
      onPointerDown={(event) => event.target === ref.current && choose()}
    >
      <SearchField
        label={title}
        role="combobox"
        aria-expanded
        aria-controls="choices"
        aria-activedescendant={`choice-${active}`}
        value={query}
        onChange={(text) => {
          setQuery(text);
          setActive(0);
        }}
        onKeyDown={(event) => {
          if (event.key === "Enter") choose(shown[active]);
          else if (event.key === "Escape") choose();
          else if (event.key === "ArrowDown") setActive(Math.min(active + 1, shown.length - 1));
          else if (event.key === "ArrowUp") setActive(Math.max(active - 1, 0));
          else return;
          event.preventDefault();
        }}
      />
      <div id="choices" role="listbox">
        {shown.map((choice, index) => (
          <div
            key={index}
            id={`choice-${index}`}
            role="option"
            aria-selected={index === active}
            onPointerMove={() => setActive(index)}
            onClick={() => choose(choice)}
          >
            <span className="name">{choice.label}</span>
            <span className="grow muted clip">{choice.detail}</span>
            <span className="muted">{choice.hint}</span>
          </div>
        ))}
        {shown.length === 0 && <p className="muted">Nothing matches. Try fewer letters.</p>}
      </div>
    </dialog>
  );
}

/** Lets the user search a list and act on one entry. */
export function pick(props: Props): void {
  openDialog(<Picker {...props} />);
}
