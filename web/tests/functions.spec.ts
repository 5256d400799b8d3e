import { expect, test } from "./designer";

const script = (flow: string, value: string) => `source people = csv("people.csv") { name: text }

flow ${flow} {
  from p in people
  map { label: ${value} }
  into csv("out.csv")
}
`;

test("boxes become a global function that a second project uses", async ({ ui, page }) => {
  await ui.open({
    "billing/tenon.toml": "",
    "billing/people.csv": "name\n ada \n",
    "billing/main.tenon": script("invoices", "upper(trim(p.name))"),
    "shipping/tenon.toml": "",
    "shipping/people.csv": "name\n alan\n",
    "shipping/main.tenon": script("parcels", "p.name"),
  });
  await ui.box("trim").getByText("trim").click();
  await ui
    .box("upper")
    .getByText("upper", { exact: true })
    .click({ modifiers: ["Shift"] });
  await page.keyboard.press("Control+G");
  await ui.answer({ Name: "tidy", Library: "names", "Palette group": "People" }, "Make function");
  await expect(ui.box("names::tidy")).toContainText("ADA");

  await ui.button("shipping/main.tenon").click();
  await expect(ui.tab("parcels")).toBeVisible();
  await ui.drag(ui.button("names::tidy"), ui.target("label"));
  await expect(ui.target("label")).toContainText("ALAN");
  await ui.type(ui.field("Comment", ui.inspector), "Printed on the parcel");
  await page.keyboard.press("Enter");
  await expect(ui.field("Script text")).toContainText("Printed on the parcel");

  await ui.box("names::tidy").getByText("names::tidy").dblclick();
  await ui.button("Add an input", ui.inspector).click();
  await ui.answer({ Name: "title" }, "Add input");
  await expect(ui.source("title")).toBeVisible();
  await ui.type(ui.field("Try name with"), '" grace "');
  await expect(ui.box("upper")).toContainText("GRACE");
  await ui.picture("function");

  await ui.tab("Referrers").click();
  const referrers = page.getByRole("table", { name: "Referrers" });
  await expect(referrers.getByRole("row", { name: /shipping.*parcels.*Printed on the parcel/ })).toBeVisible();
  await ui.picture("referrers");
  await referrers.getByRole("row", { name: /invoices/ }).click();
  await expect(ui.tab("invoices")).toBeVisible();
  await expect(ui.inspector.getByRole("heading")).toHaveText("names::tidy");
  await expect(ui.box("names::tidy")).toContainText("title");

  await ui.button("names::tidy").click({ button: "right" });
  await ui.picture("palette-menu");
  await ui.menu("Delete…");
  await expect(ui.dialog).toContainText("2 uses would break");
  await expect(ui.dialog.getByRole("row", { name: /parcels.*label/ })).toBeVisible();
  await expect(ui.button("Delete", ui.dialog)).toBeDisabled();
  await ui.picture("deletion");
  await page.keyboard.press("Escape");
  await ui.save();

  const uses = JSON.parse(ui.tenon("refs", "names::tidy", "--json")) as { flow: string }[];
  expect(uses.map(({ flow }) => flow)).toEqual(["invoices", "parcels"]);
  ui.tenon("run", "shipping/main.tenon");
  expect(ui.read("shipping/out.csv")).toBe("label\nALAN\n");
});

test("an SQL body for PostgreSQL appears in the flow's SQL", async ({ ui }) => {
  ui.shell("sqlite3", "shop.db", "create table people (name text); insert into people values ('ada')");
  await ui.open({
    "libraries/names.tenon": "library names\n\nfunction proper(name) = title(name)\n",
    "main.tenon":
      'connection db = sqlite("shop.db")\nsource people = table(db, "people")\n\nflow letters {\n  from p in people\n  map { name: names::proper(p.name) }\n  into table(db, "letters")\n}\n',
  });
  await ui.button("Add to this file").waitFor();
  await ui.button("libraries/names.tenon").click();
  await expect(ui.field("Prefix")).toHaveValue("names");
  await ui.picture("library");
  await ui.button(/^(names::)?proper\(/).click();
  await ui.tab("SQL bodies").click();
  await ui.button("Add an SQL body").click();
  await ui.dialog.getByLabel("PostgreSQL").check();
  await ui.answer({ "SQL expression": "initcap(btrim($name))" }, "Add body");
  await ui.picture("sql-body");

  await ui.button("main.tenon").click();
  await ui.tab("SQL").click();
  await expect(ui.output).toContainText("initcap(btrim(");
  await ui.picture("sql");
  await ui.field("SQL product").selectOption("mariadb");
  await expect(ui.output).not.toContainText("initcap(btrim(");
  await ui.save();
  expect(ui.tenon("sql", "main.tenon", "--dialect", "postgres")).toContain("initcap(btrim(");
});

test("the palette copies, renames, moves and deletes functions and groups", async ({ ui, page }) => {
  await ui.open({
    "tenon.toml": "",
    "people.csv": "name\nada\n",
    "libraries/names.tenon": 'library names\n\nfunction loud(s) {\n  palette "Case"\n  return upper(s)\n}\n',
    "main.tenon": script("labels", "names::loud(p.name)"),
  });
  const palette = page.getByRole("region", { name: "Palette" });
  await ui.button("names::loud").press("Control+C");
  await ui.button("Case", palette).press("Control+V");
  await ui.button("names::loud_1").press("F2");
  await ui.answer({ Name: "spare" }, "Rename");
  await ui.button("Case", palette).press("F2");
  await ui.answer({ "Palette group": "Letters/Case" }, "Apply");
  await expect(ui.button("Letters", palette)).toBeVisible();
  await ui.button("names::loud").press("Control+X");
  await ui.button("Local", palette).press("Control+V");
  await expect(ui.box("loud")).toContainText("ADA");
  await ui.button("Letters", palette).press("Delete");
  await ui.answer({}, "Delete");
  await ui.save();
  expect(ui.read("libraries/names.tenon")).not.toContain("function");
  ui.tenon("run", "main.tenon");
  expect(ui.read("out.csv")).toBe("label\nADA\n");
});

test("a library gets a Lua function by its signature, and is exported and imported", async ({ ui, page }) => {
  await ui.open({ "people.csv": "name\nada\n", "main.tenon": script("labels", "words::mirror(p.name)") });
  await ui.button("New, import or export a library").click();
  await ui.menu("New library…");
  await ui.answer({ Prefix: "words" }, "Create");
  await ui.button("Add a function").click();
  await ui.answer({ "Name or signature": "mirror(s) -> text" }, "Create");
  await ui.tab("Lua").click();
  await ui.enter(page.getByRole("textbox", { name: "Lua" }), "return s:reverse() .. '!'");
  await ui.type(ui.field("Try s with"), '"abc"');
  await expect(ui.output).toContainText("cba!");
  await ui.picture("lua");
  await ui.save();

  await ui.button("libraries/words.tenon").click();
  await ui.button("Export").click();
  const download = page.waitForEvent("download");
  await ui.answer({}, "Export");
  const bundle = await (await download).path();
  ui.shell("rm", "libraries/words.tenon");
  await expect(ui.button("libraries/words.tenon")).toBeHidden();
  await ui.button("New, import or export a library").click();
  await ui.menu("Import…");
  await ui.field("An exported file").setInputFiles(bundle);
  await ui.answer({}, "Import");
  await ui.save();
  ui.tenon("run", "main.tenon");
  expect(ui.read("out.csv")).toBe("label\nada!\n");
});
