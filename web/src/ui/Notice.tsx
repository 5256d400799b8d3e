import { CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

const icons = { error: CircleAlert, warning: TriangleAlert, info: Info, success: CircleCheck };

export function Notice({ tone, children }: { tone: keyof typeof icons; children: ReactNode }): ReactElement {
  const Icon = icons[tone];
  return (
    <div className={`notice ${tone}`} role={tone === "error" ? "alert" : "status"}>
      <Icon size={14} />
      <div className="grow">{children}</div>
    </div>
  );
}

/** What an empty area shows: what belongs there, and what to do next. */
export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactElement {
  return (
    <div className="empty">
      {Icon && <Icon size={22} strokeWidth={1.5} />}
      <strong>{title}</strong>
      {children}
    </div>
  );
}
