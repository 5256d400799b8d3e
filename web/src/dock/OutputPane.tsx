import { CircleCheck, FlaskConical } from "lucide-react";
import { useCallback, useState, type ReactElement } from "react";
import { products } from "../functions/products";
import { Problems } from "../inspector/parts";
import type { Document, Product, View } from "../protocol";
import { request } from "../state/api";
import { setState, useStore, type OutputTab } from "../state/store";
import { Select } from "../ui/fields";
import { Empty, Notice } from "../ui/Notice";
import { Tabs, type Tab } from "../ui/Tabs";
import { useAnswer } from "../ui/useAnswer";
import { Result, ResultTools } from "./Result";
import { RunReport } from "./RunReport";

function Sql({ view, product, generation }: { view: View; product: Product; generation: number }): ReactElement {
  const { value, error } = useAnswer(
    useCallback(
      async () => ({ generation, ...(await request("sql", { view, product })) }),
      [view, product, generation],
    ),
  );
  return (
    <>
      {error && <Notice tone="error">{error}</Notice>}
      <Problems problems={value?.problems} />
      <pre className="output" aria-label="SQL text">
        {value?.sql}
      </pre>
    </>
  );
}

const verdictTones = { passed: "success", failed: "error", skipped: "info" } as const;

function Tests(): ReactElement {
  const tests = useStore((state) => state.tests);
  if (!tests || tests.results.length + tests.problems.length === 0) {
    return (
      <Empty icon={FlaskConical} title={tests ? "This file has no tests" : "No tests have run"}>
        {tests
          ? "When the result looks right, save it as a test from the Result tab."
          : "Press Test to run this file’s tests and examples."}
      </Empty>
    );
  }
  return (
    <>
      <Problems problems={tests.problems} />
      {tests.results.map(({ title, verdict, problems }, index) => (
        <Notice key={index} tone={verdictTones[verdict]}>
          {title} <span className="muted">{verdict}</span>
          {problems.map(({ message, details }, at) => (
            <pre key={at}>{[message, ...details].join("\n")}</pre>
          ))}
        </Notice>
      ))}
    </>
  );
}

export function OutputPane({ document: { problems } }: { document: Document }): ReactElement {
  const view = useStore((state) => state.view);
  const wanted = useStore((state) => state.outputTab);
  const generation = useStore((state) => state.status.generation);
  const [product, setProduct] = useState<Product>("postgres");
  const all: (Tab<OutputTab> & { shown: boolean })[] = [
    { id: "result", label: "Result", shown: !!view },
    { id: "run", label: "Run", shown: view?.kind === "flow" },
    { id: "sql", label: "SQL", shown: view?.kind === "flow" },
    { id: "problems", label: "Problems", count: problems.length, shown: true },
    { id: "tests", label: "Tests", shown: true },
  ];
  const tabs = all.filter(({ shown }) => shown);
  const tab = (tabs.find(({ id }) => id === wanted) ?? tabs[0])?.id;
  return (
    <section className="pane grow" aria-label="Output">
      <header className="bar tabbed">
        <Tabs label="Output" tabs={tabs} current={tab} onPick={(outputTab) => setState({ outputTab })} />
        <span className="grow" />
        {tab === "result" && <ResultTools />}
        {tab === "sql" && <Select label="SQL product" value={product} options={products} onPick={setProduct} />}
      </header>
      <div className="scrolling" role="tabpanel" aria-label={tabs.find(({ id }) => id === tab)?.label} tabIndex={0}>
        {tab === "result" && <Result />}
        {tab === "run" && <RunReport />}
        {tab === "sql" && view && <Sql {...{ view, product, generation }} />}
        {tab === "tests" && <Tests />}
        {tab === "problems" &&
          (problems.length ? <Problems problems={problems} /> : <Empty icon={CircleCheck} title="No problems" />)}
      </div>
    </section>
  );
}
