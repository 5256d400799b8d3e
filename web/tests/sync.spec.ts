import { expect, test } from "./designer";

test("a rule with a guard and an alternate value is planned and applied", async ({ ui, page }) => {
  ui.shell(
    "sqlite3",
    "hr.db",
    "create table people (id integer primary key, name text, title text); insert into people values (1, 'Ada', 'Clerk')",
  );
  await ui.open({
    "staff.csv":
      "id,name,title,kind\n1,Ada,Countess,employee\n2,Alan,,employee\n3,Eve,Spy,contractor\n4,Grace,Admiral,officer\n",
  });
  await ui.button("New sync").click();
  await ui.field("Source file").selectOption("staff.csv");
  await ui.button("New target connection").click();
  await ui.answer({ "File or variable": "hr.db" }, "Add connection");
  await ui.answer({ "Target table": "people", Key: "id" }, "Create");

  const rule = page.getByRole("region", { name: /^Rule / });
  for (const attribute of ["name", "title"]) {
    await ui.button("Map an attribute").click();
    await ui.pick(attribute);
    await expect(rule.getByRole("row", { name: attribute })).toBeVisible();
  }
  const title = rule.getByRole("row", { name: "title" });
  await ui.field("Guard", title).selectOption("Unless null");
  await ui.field("Kind of alternate value", title).selectOption("Constant");
  await ui.type(ui.field("alternate value", title), "Staff");
  await page.keyboard.press("Enter");

  await ui.button("Condition").click();
  await ui.enter(ui.field("New condition"), "s.id > 0");
  await ui.button("Group").click();
  const group = page.getByRole("group", { name: "Group of conditions" });
  await ui.enter(ui.field("New condition", group), 's.kind == "employee"');
  await ui.button("Condition", group).click();
  await ui.enter(ui.field("New condition", group), 's.kind == "officer"');
  await expect(ui.field("Condition", group)).toHaveCount(2);
  await ui.picture("rules");

  await ui.button("Plan").click();
  await expect(ui.dialog.getByRole("row", { name: /title.*Clerk.*Countess/ })).toBeVisible();
  await ui.picture("plan");
  const people = () => ui.shell("sqlite3", "hr.db", "select * from people order by id");
  expect(people()).toBe("1|Ada|Clerk\n");
  await ui.answer({}, "Apply 3 changes");
  expect(people()).toBe("1|Ada|Countess\n2|Alan|Staff\n4|Grace|Admiral\n");

  if (await ui.button("Save").isVisible()) await ui.save();
  expect(ui.read("main.tenon")).toContain('set title = s.title unless null else "Staff"');
  expect(JSON.parse(ui.tenon("plan", "main.tenon", "--json"))).toMatchObject({ insert: 0, update: 0, delete: 0 });
});
