import { expect, test } from "./designer";

const script = `// Kept as it is.
source people = csv("people.csv") { name: text,   town: text }

flow labels {
  from p in people
  map {
    name: p.name  // and this
  }
  into csv("out.csv")
}
`;
const files = { "people.csv": "name,town\nAda,London\n", "main.tenon": script };

test("the canvas follows the text, and a change on disk loses nothing", async ({ ui, page }) => {
  await ui.open(files);
  const text = ui.field("Script text");
  await text.getByText("// and this").click();
  for (const key of ["End", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.type("town: upper(p.");
  await page.keyboard.press("Control+Space");
  await expect(page.getByRole("option", { name: /^town/ })).toBeVisible();
  await ui.picture("completion");
  await page.getByRole("option", { name: /^town/ }).click();
  await expect(ui.box("upper")).toContainText("LONDON");
  await ui.save();
  const saved = script.replace("// and this\n", "// and this\n    town: upper(p.town)\n");
  expect(ui.read("main.tenon")).toBe(saved);

  ui.write({ "main.tenon": saved.replace("upper", "lower") });
  await expect(ui.box("lower")).toContainText("london");

  await ui.drag(ui.source("p.town"), ui.target("name"));
  await expect(ui.wire("p.town", "name")).toBeAttached();
  const theirs = saved.replace("upper", "trim");
  ui.write({ "main.tenon": theirs });
  await page.keyboard.press("Control+S");
  await ui.button("Compare…").click();
  await expect(ui.field("The text on disk")).toContainText("trim(p.town)");
  await expect(ui.field("My text")).toContainText("name: p.town");
  await ui.picture("conflict");
  expect(ui.read("main.tenon")).toBe(theirs);
  await ui.button("Cancel").click();

  await ui.button("Use the disk’s").click();
  await expect(ui.box("trim")).toBeVisible();
  await ui.button(/^Undo/).click();
  await expect(ui.box("lower")).toBeVisible();
  await page.reload();
  await expect(ui.wire("p.town", "name")).toBeAttached();
  await ui.save();
  ui.tenon("run", "main.tenon");
  expect(ui.read("out.csv")).toBe("name,town\nLondon,london\n");
});

test("boxes are cut, pasted and undone, and a link to a field that has gone turns red", async ({ ui, page }) => {
  await ui.open({ ...files, "main.tenon": script.replace("name: p.name", "name: upper(p.name)") });
  await ui.box("upper").getByText("upper", { exact: true }).click();
  await page.keyboard.press("Control+X");
  await expect(ui.box("upper")).toBeHidden();
  await ui.target("name").click();
  await page.keyboard.press("Control+V");
  await expect(ui.target("name")).toContainText("ADA");

  await ui.type(ui.field("Sample input"), "name,town\nGrace,Arlington");
  await expect(ui.target("name")).toContainText("GRACE");

  await ui.source("p.name").click({ button: "right" });
  await ui.menu("Remove field");
  await expect(page.locator(".wire.broken")).toHaveCount(1);
  await ui.picture("broken");
  for (let left = 3; left > 0; left--) await page.keyboard.press("Control+Z");
  await expect(ui.button("Undo")).toBeDisabled();
  await expect(ui.button("Saved")).toBeVisible();
  expect(ui.read("people.csv")).toBe(files["people.csv"]);
});

test("a following flow shows its records as they arrive, until it is stopped", async ({ ui }) => {
  await ui.open({ ...files, "main.tenon": script.replace('"people.csv"', '"people.csv", follow: true') });
  await expect(ui.target("name")).toContainText("Ada");
  await ui.button("Run").click();
  await expect(ui.output).toContainText("1 read");
  ui.shell("sh", "-c", "echo Alan,Wilmslow >>people.csv");
  await expect(ui.output).toContainText("Alan");
  await ui.picture("following");
  await ui.button("Stop").click();
  await expect(ui.button("Run")).toBeVisible();
  expect(ui.read("out.csv")).toBe("name\nAda\nAlan\n");
});
