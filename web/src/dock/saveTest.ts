import { perform } from "../state/edits";
import { runTests } from "../state/runs";
import { getState } from "../state/store";
import { ask } from "../ui/FormDialog";

export function saveTest(): void {
  const { view, samples, params } = getState();
  ask({
    title: "Save as a test",
    action: "Save test",
    note: "The sample and this result go into the script. The test fails if a later edit changes the result.",
    questions: { title: { label: "Title", value: `${view?.name} maps the sample` } },
    run: async ({ title }) => {
      await perform({ do: "saveTest", title, samples, params }, false);
      await runTests();
    },
  });
}
