import type { LucideIcon } from "lucide-react";
import type { MouseEvent, ReactElement } from "react";
import { moveFocus } from "./focus";

export interface Tab<Id extends string> {
  id: Id;
  label: string;
  icon?: LucideIcon;
  count?: number;
}

interface Props<Id extends string> {
  label: string;
  tabs: Tab<Id>[];
  current: Id | undefined;
  onPick: (id: Id) => void;
  onMenu?: (event: MouseEvent, id: Id) => void;
}

export function Tabs<Id extends string>({ label, tabs, current, onPick, onMenu }: Props<Id>): ReactElement {
  return (
    <div
      className="tabs"
      role="tablist"
      aria-label={label}
      onKeyDown={(event) => moveFocus(event, "[role=tab]", ["ArrowLeft", "ArrowRight"])?.click()}
    >
      {tabs.map(({ id, label, icon: Icon, count }, index) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === current}
          tabIndex={id === current || (index === 0 && !tabs.some((tab) => tab.id === current)) ? 0 : -1}
          onClick={() => onPick(id)}
          onContextMenu={(event) => onMenu?.(event, id)}
        >
          {Icon && <Icon size={13} />}
          {label}
          {count ? <span className="count">{count}</span> : null}
        </button>
      ))}
    </div>
  );
}
