import { symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test, type Designer } from "./designer";

const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
const files = {
  "cells.csv": `cell\n"${markup.replaceAll('"', '""')}"\n`,
  "main.tenon":
    'source cells = csv("cells.csv")\n\nflow copy {\n  from c in cells\n  map { cell: trim(c.cell) }\n  into csv("out.csv")\n}\n',
};

/** Every request goes to the test's own server, whatever its headers say. */
function ask(ui: Designer, path: string, headers: Record<string, string>) {
  return new Promise<{ status?: number; body: string }>((resolve, reject) => {
    const options = { method: "POST", headers: { "Content-Type": "application/json", ...headers } };
    request(new URL("/api/document", ui.address), options, (response) => {
      let body = "";
      response
        .on("data", (chunk: Buffer) => (body += chunk.toString()))
        .on("end", () => resolve({ status: response.statusCode, body }));
    })
      .on("error", reject)
      .end(JSON.stringify({ path }));
  });
}

test("no token, a foreign Host or Origin, and a path outside the folder are refused", async ({ ui, page }) => {
  const outside = join(ui.parent, "outside.tenon");
  writeFileSync(outside, "// private\n");
  symlinkSync(outside, join(ui.folder, "link.tenon"));
  await ui.serve(files);
  const token = { Authorization: `Bearer ${ui.address.searchParams.get("token")}` };
  expect(await ask(ui, "main.tenon", token)).toMatchObject({ status: 200, body: expect.stringContaining("flow copy") });

  const refused: [string, Record<string, string>][] = [
    ["main.tenon", {}],
    ["main.tenon", { Authorization: "Bearer wrong" }],
    ["main.tenon", { ...token, Host: "example.org" }],
    ["main.tenon", { ...token, Origin: "http://example.org" }],
    ["../outside.tenon", token],
    [outside, token],
    ["link.tenon", token],
  ];
  for (const [path, headers] of refused) {
    const { status, body } = await ask(ui, path, headers);
    expect(status, `${path} with ${Object.keys(headers).join()}`).toBeGreaterThanOrEqual(400);
    expect(body).not.toMatch(/private|flow copy/);
  }

  await page.goto(ui.address.origin);
  await expect(page.locator("body")).toContainText(/token/i);
  await expect(page.locator("body")).not.toContainText("main.tenon");
});

test("a cell that holds markup is shown as text", async ({ ui, page }) => {
  await ui.open(files);
  for (const place of [ui.source("c.cell"), ui.box("trim"), ui.target("cell"), ui.output])
    await expect(place).toContainText(markup);
  await ui.button("Run").click();
  await expect(ui.output).toContainText("<b>bold</b>");
  await expect(ui.output).toContainText("1 written");
  await expect(page.locator("main img")).toHaveCount(0);
  await expect(page).toHaveTitle(/Tenon/);
  expect(ui.read("out.csv")).toBe(files["cells.csv"]);
});
