import { Play } from "lucide-react";
import type { ReactElement } from "react";
import { Problems } from "../inspector/parts";
import type { RunStatus } from "../protocol";
import { cancelRun, startRun } from "../state/runs";
import { useStore } from "../state/store";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Notice";

const states = {
  running: ["Running", ""],
  done: ["Done", "success"],
  failed: ["Failed", "error"],
  cancelled: ["Cancelled", "warning"],
} as const;

const count = (number: number): string => number.toLocaleString("en");

function Flow({ flow, running }: { flow: RunStatus["flows"][number]; running: boolean }): ReactElement {
  const most = Math.max(1, ...flow.steps.map(({ rows }) => rows));
  const output = flow.output && (
    <details open>
      <summary>{flow.target ?? "Output"}</summary>
      <pre className="output latest">{flow.output}</pre>
    </details>
  );
  return (
    <section className="run-flow" aria-label={flow.name}>
      <p>
        <b>{flow.name}</b> {count(flow.read)} read, {count(flow.written)} written,{" "}
        <span className={flow.rejected ? "warning" : ""}>{count(flow.rejected)} rejected</span>
      </p>
      {running && output}
      <div className="step-counts">
        {flow.steps.map(({ name, rows }, index) => (
          <div key={index}>
            <span className="clip">{name}</span>
            <span className="meter" style={{ width: `${(100 * rows) / most}%` }} />
            <span>{count(rows)}</span>
          </div>
        ))}
      </div>
      {flow.rejected > 0 && flow.rejects && (
        <details open>
          <summary>Rejects</summary>
          <pre className="output">{flow.rejects}</pre>
        </details>
      )}
      {!running && output}
    </section>
  );
}

export function RunReport(): ReactElement {
  const run = useStore((state) => state.run);
  if (!run) {
    return (
      <Empty icon={Play} title="Nothing has run yet">
        Run saves the script, reads all the data and writes the target.
        <Button onClick={() => void startRun()}>Run the whole script</Button>
      </Empty>
    );
  }
  const [label, tone] = states[run.state];
  const running = run.state === "running";
  return (
    <div className="panel">
      <div className="row">
        <span className={`badge ${tone}`} role="status">
          {label}
        </span>
        <span className="muted">
          {run.seconds < 1 ? `${Math.ceil(run.seconds * 1000)} ms` : `${run.seconds.toFixed(1)} s`}
        </span>
        {running && (
          <progress
            className="grow"
            aria-label="Progress"
            max={run.bytesTotal}
            value={run.bytesTotal ? run.bytesRead : undefined}
          />
        )}
        {running && <Button onClick={() => void cancelRun()}>Cancel</Button>}
      </div>
      <Problems problems={run.problems} />
      {run.flows.map((flow) => (
        <Flow key={flow.name} flow={flow} running={running} />
      ))}
    </div>
  );
}
