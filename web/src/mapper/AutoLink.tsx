import { ArrowRight, SearchX } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { Id, Proposal } from "../protocol";
import { request } from "../state/api";
import { perform } from "../state/edits";
import { inTurn, reporting } from "../state/session";
import { getState, useStore } from "../state/store";
import { Dialog } from "../ui/Dialog";
import { Empty } from "../ui/Notice";
import { openDialog } from "../ui/overlays";
import { ValueText } from "./ValueText";

function Proposals({ proposals }: { proposals: Proposal[] }): ReactElement {
  const values = useStore((state) => state.preview?.values);
  const [declined, setDeclined] = useState<Proposal[]>([]);
  const links = proposals
    .filter((one) => !declined.includes(one))
    .map(({ from, to, convert }) => ({ from, to, convert }));
  if (proposals.length === 0) {
    return (
      <Dialog title="Link automatically">
        <Empty icon={SearchX} title="No names are alike">
          Drag from a source field to a target field to link the rest.
        </Empty>
      </Dialog>
    );
  }
  const label = `Link ${links.length} ${links.length === 1 ? "field" : "fields"}`;
  return (
    <Dialog
      title="Link automatically"
      wide
      action={{ label, disabled: links.length === 0, run: () => perform({ do: "linkAll", links }) }}
    >
      <p>These fields have names that are alike. Untick any that do not belong together.</p>
      <table className="grid">
        <thead>
          <tr>
            <th className="narrow">
              <input
                type="checkbox"
                aria-label="All"
                checked={declined.length === 0}
                onChange={() => setDeclined(declined.length ? [] : proposals)}
              />
            </th>
            <th>Source</th>
            <th className="narrow" />
            <th>Target</th>
            <th>Sample</th>
            <th>Match</th>
          </tr>
        </thead>
        <tbody>
          {proposals.map((one) => (
            <tr key={one.to}>
              <td>
                <input
                  type="checkbox"
                  aria-label={`Link ${one.toLabel}`}
                  checked={!declined.includes(one)}
                  onChange={({ target }) =>
                    setDeclined(target.checked ? declined.filter((other) => other !== one) : [...declined, one])
                  }
                />
              </td>
              <td>{one.fromLabel}</td>
              <td className="muted">
                <ArrowRight size={13} />
              </td>
              <td>{one.toLabel}</td>
              <td>
                <ValueText value={values?.[one.from]} />
              </td>
              <td>
                <span className={`badge ${one.score >= 1 ? "success" : "warning"}`}>
                  {one.score >= 1 ? "same name" : "similar"}
                </span>{" "}
                {one.convert && <span className="badge">converted</span>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  );
}

export async function reviewProposals(below: { from?: Id; to?: Id } = {}): Promise<void> {
  const { view } = getState();
  const answer = view && (await reporting(inTurn(() => request("proposeLinks", { view, ...below }))));
  if (answer) openDialog(<Proposals proposals={answer.proposals} />);
}
