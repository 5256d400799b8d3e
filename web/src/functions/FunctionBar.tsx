import { Code, Database, ListTree, Spline } from "lucide-react";
import type { ReactElement } from "react";
import type { FunctionDetails } from "../protocol";
import { setState, useStore } from "../state/store";
import { Tabs } from "../ui/Tabs";

export function FunctionBar({ details }: { details: FunctionDetails }): ReactElement {
  const current = useStore((state) => state.functionTab);
  return (
    <div className="step-bar">
      <Tabs
        label="Parts of the function"
        current={current}
        onPick={(functionTab) => setState({ functionTab, selection: [] })}
        tabs={[
          { id: "canvas", label: "Canvas", icon: Spline },
          { id: "sql", label: "SQL bodies", icon: Database, count: details.sql.length },
          { id: "lua", label: "Lua", icon: Code, count: details.lua ? 1 : 0 },
          { id: "referrers", label: "Referrers", icon: ListTree },
        ]}
      />
      <span className="grow" />
      <span className="muted clip">Every use follows your edits at once, in every project.</span>
    </div>
  );
}
