// Measures the designer at scale. Run it with bench/designer.
import type { Locator } from "@playwright/test";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test, type Designer } from "../tests/designer";

const links = 1000;

function report(what: string, times: number[], note = ""): void {
  const sorted = [...times].sort((a, b) => a - b);
  const at = (share: number): string => (sorted[Math.floor(share * (sorted.length - 1))] ?? NaN).toFixed(1);
  console.log(`${what.padEnd(48)} median ${at(0.5)} ms, 95% ${at(0.95)} ms of ${times.length}${note}`);
}

/** From the end of a click or drag until the frame that shows `text` in an element, timed inside the page. */
async function timeUntil(ui: Designer, selector: string, text: string, act: () => Promise<void>): Promise<number> {
  const watch = await ui.page.evaluateHandle(
    (wanted) => ({
      done: new Promise<number>((resolve) => {
        const look = (start: number): void => {
          if (document.querySelector(wanted.selector)?.textContent?.includes(wanted.text))
            resolve(performance.now() - start);
          else requestAnimationFrame(() => look(start));
        };
        addEventListener("pointerup", ({ timeStamp }) => look(timeStamp), { once: true, capture: true });
      }),
    }),
    { selector, text },
  );
  await act();
  return watch.evaluate(({ done }) => done);
}

async function reportFrames(ui: Designer, what: string, act: () => Promise<void>): Promise<void> {
  const recorder = await ui.page.evaluateHandle(() => {
    const state = { times: [] as number[], on: true };
    const tick = (time: number): void => void (state.on && state.times.push(time) && requestAnimationFrame(tick));
    requestAnimationFrame(tick);
    return state;
  });
  await act();
  const times = await recorder.evaluate((state) => ((state.on = false), state.times));
  const gaps = times.slice(1).map((time, index) => time - (times[index] ?? 0));
  report(
    what,
    gaps,
    ` frames, ${((1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap, 0)).toFixed(0)} a second`,
  );
}

async function sweep(ui: Designer, grip: Locator): Promise<void> {
  await grip.hover();
  await ui.page.mouse.down();
  await ui.page.mouse.move(760, 440, { steps: 60 });
  await ui.page.mouse.move(520, 200, { steps: 60 });
  await ui.page.keyboard.press("Escape");
  await ui.page.mouse.up();
}

test("a mapping of 1,000 links", async ({ ui, page }) => {
  const numbers = Array.from({ length: links }, (_, index) => index);
  const row = (line: number): string => numbers.map((column) => `v${line}_${column}`).join();
  await ui.open({
    "wide.csv": [numbers.map((n) => `c${n}`).join(), ...numbers.slice(0, 20).map(row), ""].join("\n"),
    "main.tenon": `source wide = csv("wide.csv") {\n${numbers.map((n) => `  c${n}: text\n`).join("")}}\n
flow copy {\n  from w in wide\n  map {\n${numbers.map((n) => `    f${n}: ${n % 5 ? `w.c${n}` : `upper(w.c${n})`}\n`).join("")}  }\n  into csv("out.csv")\n}\n`,
  });
  await expect(ui.target("f1")).toContainText("v0_1");
  await ui.picture("wide");

  const edits: number[] = [];
  for (let turn = 0; turn < 20; turn++) {
    const column = 2 + (turn % 8);
    edits.push(
      await timeUntil(ui, '.target [aria-label="f1"]', `v0_${column}`, () =>
        ui.drag(ui.source(`w.c${column}`), ui.target("f1")),
      ),
    );
  }
  report("From dropping a link to its result", edits);
  await reportFrames(ui, "Dragging a link", () => sweep(ui, ui.source("w.c3")));
  await reportFrames(ui, "Dragging a box", () => sweep(ui, ui.box("upper").first().locator(".box-head")));
  await ui.target("f3").hover();
  await reportFrames(ui, "Scrolling the target", async () => {
    for (let turn = 0; turn < 60; turn++) await page.mouse.wheel(0, 40);
  });
});

test("the UBL invoice schema", async ({ ui }) => {
  const schemas = process.env.UBL_XSD;
  test.skip(!schemas, "Name the folder `xsd` of UBL 2.1 to measure this.");
  cpSync(schemas ?? "", join(ui.folder, "xsd"), { recursive: true });
  await ui.open({ "lines.csv": "id\n1\n" });
  await ui.button("New mapping").click();
  await ui.field("Source file").selectOption("lines.csv");
  await ui.field("Target sample").selectOption("xsd/maindoc/UBL-Invoice-2.1.xsd");
  report("Opening the UBL invoice", [
    await timeUntil(ui, ".tree.target", "IssueDate", () => ui.button("Create").click()),
  ]);
  await ui.type(ui.field("Find a target field"), "AccountingSupplierParty");
  await ui.target("AccountingSupplierParty").click();
  await ui.field("Find a target field").clear();
  await ui.page.getByRole("tree", { name: "Target" }).hover();
  await ui.page.mouse.wheel(0, 700);
  const twisty = ui.target("AccountingSupplierParty").locator(".twisty");
  report("Opening one of its elements", [
    await timeUntil(ui, ".tree.target", "DataSendingCapability", () => twisty.click()),
  ]);
  await ui.target("AccountingSupplierParty.CustomerAssignedAccountID").locator(".twisty").click();
  await expect(ui.target("AccountingSupplierParty.CustomerAssignedAccountID.#text")).toBeVisible();
  await ui.picture("ubl");
});
