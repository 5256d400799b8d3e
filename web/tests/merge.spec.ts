import { expect, test } from "./designer";

const schema = `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
  <xs:element name="report"><xs:complexType><xs:sequence>
    <xs:element name="customer" maxOccurs="unbounded"><xs:complexType><xs:sequence>
      <xs:element name="name" type="xs:string"/>
      <xs:element name="line" maxOccurs="unbounded"><xs:complexType><xs:sequence>
        <xs:element name="sku" type="xs:string"/>
        <xs:element name="quantity" type="xs:int"/>
      </xs:sequence></xs:complexType></xs:element>
    </xs:sequence></xs:complexType></xs:element>
  </xs:sequence></xs:complexType></xs:element>
</xs:schema>`;

test("three inputs are merged, reordered and grouped into XML for a schema", async ({ ui, page }) => {
  await ui.open({
    "orders.csv": "buyer,sku,quantity\n1,pen,5\n2,ink,1\n1,ink,2\n1,old,9\n",
    "customers.json": '[{"id": 1, "name": "Ada"}, {"id": 2, "name": "Alan"}]',
    "products.csv": "sku,title\npen,Pen\nink,Ink\n",
    "report.xsd": schema,
  });
  await ui.button("New mapping").click();
  await ui.field("Source file").selectOption("orders.csv");
  await ui.field("Target sample").selectOption("report.xsd");
  await ui.button("Create").click();
  const steps = page.getByRole("toolbar", { name: "Steps" });

  for (const file of ["customers.json", "products.csv"]) {
    await ui.button("Add an input").click();
    await ui.field("Source file").selectOption(file);
    await ui.answer({}, "Add input");
  }
  await ui.field("Kind of join").selectOption("inner");
  await expect(ui.button("join products", steps)).toBeVisible();

  await ui.button("lookup customers", steps).click();
  await ui.drag(ui.source("o.buyer"), ui.target("id"));
  await expect(ui.wire("o.buyer", "id")).toBeAttached();
  await ui.picture("join");

  await ui.button("map", steps).click();
  await ui.button("Move products up").click();
  await expect(steps).toContainText(/orders.*products.*customers/);

  await ui.button("map", steps).click();
  await ui.button("Add a step").click();
  await ui.picture("steps-menu");
  await ui.menu("Group");
  await expect(ui.inspector).toContainText("group");
  await ui.drag(ui.source("c.name"), page.getByRole("tree", { name: "Target" }), { x: 100, y: 200 });
  await expect(ui.wire("c.name", "name")).toBeAttached();

  await ui.button("map", steps).click();
  await expect(ui.target("line")).toBeVisible();
  await ui.drag(ui.source("name"), ui.target("name"));
  await expect(ui.target("name")).toContainText("Ada");
  await ui.drag(ui.source("o"), ui.target("line"));
  await ui.button("Loop of line").click();
  await ui.picture("loop");
  await ui.button("Sort").click();
  const item = (await ui.button(/^In the loop/).innerText()).split(" ").at(-1);
  await ui.enter(ui.field("Expression of key 1"), `${item}.quantity`);
  await expect(ui.output).toContainText(/ink.*pen.*Alan/s);
  await ui.save();

  ui.tenon("run", "main.tenon");
  ui.shell("xmllint", "--noout", "--schema", "report.xsd", "out/report.xml");
  const line = (sku: string, quantity: number) => `<line><sku>${sku}</sku><quantity>${quantity}</quantity></line>`;
  expect(ui.read("out/report.xml").replace(/<\?.*\?>|\s/g, "")).toBe(
    `<report><customer><name>Ada</name>${line("ink", 2)}${line("pen", 5)}</customer><customer><name>Alan</name>${line("ink", 1)}</customer></report>`,
  );
  expect(ui.read("main.tenon")).toMatch(/from o in orders\s+join p in products.*\s+lookup c in customers/);
});
