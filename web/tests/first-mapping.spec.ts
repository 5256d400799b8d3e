import { expect, test } from "./designer";

const people =
  "id,first_name,last_name,e_mail,town,zip\n1,Ada,King,ada@example.org,London,1815\n2,Alan,Turing,alan@example.org,Wilmslow,1912\n";
const contact = '[{"Id": 7, "FirstName": "x", "EMail": "x", "display": "x", "place": {"shout": "x", "code": "x"}}]';

test("two samples become a mapping that is tested, saved and run", async ({ ui, page }) => {
  await ui.open({ "people.csv": people });
  await expect(ui.button("New mapping")).toBeVisible();
  await ui.picture("welcome");
  await ui.button("New mapping").click();
  await ui.field("Source file").selectOption("people.csv");
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("region", { name: "Target" }).locator(".drop-zone").click();
  await (await chooser).setFiles({ name: "contacts.json", mimeType: "application/json", buffer: Buffer.from(contact) });
  await expect(ui.field("Write to")).toHaveValue("out/contacts.json");
  await ui.picture("new-mapping");
  await ui.button("Create").click();

  await expect(ui.target("display")).toBeVisible();
  await ui.picture("empty-canvas");
  await ui.button("Link automatically").click();
  await expect(ui.dialog.getByRole("row", { name: /p\.first_name.*FirstName/ })).toBeVisible();
  await ui.picture("proposals");
  await ui.button("Link 3 fields").click();
  await expect(ui.target("EMail")).toContainText("ada@example.org");

  // A link let go on the canvas asks for a function.
  await ui.drag(ui.source("p.town"), ui.canvas, { x: 60, y: 330 });
  await ui.pick("upper");
  await ui.drag(ui.button("Output of upper"), ui.target("place.shout"));
  await expect(ui.target("place.shout")).toContainText("LONDON");

  // A function from the palette, dropped on a field, feeds it.
  await ui.type(ui.field("Search functions"), "concat_ws");
  await ui.drag(ui.button("concat_ws"), ui.target("display"));
  await ui.enter(ui.field("Input separator", ui.inspector), '", "');
  await expect(ui.box("concat_ws")).toContainText('", "');
  await ui.drag(ui.source("p.last_name"), ui.box("concat_ws").locator(".box-input").nth(1));
  await expect(ui.target("display")).toContainText("King");
  await ui.drag(ui.source("p.first_name"), ui.box("concat_ws").locator(".box-input").nth(2));
  await expect(ui.target("display")).toContainText("King, Ada");

  // By keyboard, with a type that does not fit.
  await ui.source("p.town").click();
  for (const key of ["ArrowDown", "Enter", "End", "Enter"]) await page.keyboard.press(key);
  await expect(ui.dialog).toHaveAccessibleName("Convert p.zip to fit place.code");
  await ui.picture("conversion");
  await page.keyboard.press("Enter");
  await expect(ui.output).toContainText('"code":"1912"');

  await ui.button("Next record").click();
  await expect(ui.box("upper")).toContainText("WILMSLOW");
  await ui.output.getByText('"Turing, Alan"').click();
  await expect(ui.source("p.last_name")).toHaveClass(/lit/);
  await expect(ui.source("p.town")).not.toHaveClass(/lit/);
  await ui.picture("mapping");

  await ui.button("Save as a test").click();
  await ui.answer({ Title: "two people" }, "Save test");
  await expect(ui.output).toContainText('"two people" passed');
  await ui.button("Run").click();
  await expect(ui.output).toContainText("2 read, 2 written");
  await expect(ui.output.getByRole("status")).toHaveText("Done");
  await ui.picture("run");

  const expected = [
    {
      Id: 1,
      FirstName: "Ada",
      EMail: "ada@example.org",
      display: "King, Ada",
      place: { shout: "LONDON", code: "1815" },
    },
    {
      Id: 2,
      FirstName: "Alan",
      EMail: "alan@example.org",
      display: "Turing, Alan",
      place: { shout: "WILMSLOW", code: "1912" },
    },
  ];
  expect(JSON.parse(ui.read("out/contacts.json"))).toEqual(expected);
  expect(ui.read("contacts.json")).toBe(contact);
  ui.tenon("test", "main.tenon");
  ui.tenon("run", "main.tenon", "--out", "map_contacts=again.json");
  expect(JSON.parse(ui.read("again.json"))).toEqual(expected);
});
