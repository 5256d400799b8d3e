// Starts `tenon serve` on a folder of the test's own, and works the page as a user would.
import { expect, test as base, type Locator, type Page } from "@playwright/test";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const program = process.env.TENON ?? fileURLToPath(new URL("../../build/release/tenon", import.meta.url));

export class Designer {
  readonly parent = mkdtempSync(join(tmpdir(), "tenon-designer-"));
  readonly folder = join(this.parent, "work");
  address = new URL("http://127.0.0.1");
  private server?: ChildProcess;

  constructor(readonly page: Page) {
    mkdirSync(this.folder);
  }

  write(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      writeFileSync(join(this.folder, name), text);
    }
  }

  read(name: string) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** Throws unless the command succeeds. */
  shell(command: string, ...words: string[]) {
    return execFileSync(command, words, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  tenon(...words: string[]) {
    return this.shell(program, ...words);
  }

  async serve(files: Record<string, string> = {}) {
    this.write(files);
    const server = (this.server = spawn(program, ["serve", this.folder]));
    this.address = await new Promise((resolve, reject) => {
      let printed = "";
      const look = (chunk: Buffer) => {
        const found = /(http:\S+)\s/.exec((printed += chunk.toString()));
        if (found?.[1]) resolve(new URL(found[1]));
      };
      server.stdout.on("data", look);
      server.stderr.on("data", look);
      server.on("error", reject).on("exit", () => reject(new Error(`The server ended: ${printed}`)));
    });
  }

  async open(files: Record<string, string> = {}) {
    await this.serve(files);
    await this.page.goto(this.address.href);
  }

  async close() {
    if (this.server?.exitCode === null && this.server.kill()) await once(this.server, "exit");
    rmSync(this.parent, { recursive: true });
  }

  source(name: string) {
    return this.page.getByRole("tree", { name: "Sources" }).getByRole("treeitem", { name, exact: true });
  }

  target(name: string) {
    return this.page.getByRole("tree", { name: "Target" }).getByRole("treeitem", { name, exact: true });
  }

  box(title: string) {
    return this.page.getByLabel(`Box ${title}`, { exact: true });
  }

  wire(from: string, to: string) {
    return this.page.getByLabel(`Link from ${from} to ${to}`, { exact: true });
  }

  button(name: string | RegExp, within: Page | Locator = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  field(name: string, within: Page | Locator = this.page) {
    return within.getByLabel(name, { exact: true });
  }

  tab(name: string | RegExp) {
    return this.page.getByRole("tab", { name, exact: true });
  }

  get dialog() {
    return this.page.getByRole("dialog").last();
  }

  get inspector() {
    return this.page.getByRole("complementary", { name: "Inspector" });
  }

  get output() {
    return this.page.getByRole("tabpanel");
  }

  get canvas() {
    return this.page.locator("[data-canvas]");
  }

  async drag(from: Locator, to: Locator, position?: { x: number; y: number }) {
    await from.hover();
    await this.page.mouse.down();
    await to.hover({ position, force: true });
    await this.page.mouse.up();
  }

  /** Replaces what a field holds, key by key. */
  async type(field: Locator, text: string) {
    await field.click();
    await this.page.keyboard.press("Control+A");
    await this.page.keyboard.type(text);
  }

  /** Types into a code field, and applies it. */
  async enter(field: Locator, text: string) {
    await this.type(field, text);
    await this.page.keyboard.press("Control+Enter");
  }

  async answer(answers: Record<string, string>, action: string) {
    const { dialog } = this;
    const title = (await dialog.getAttribute("aria-label")) ?? "";
    for (const [name, text] of Object.entries(answers)) await this.type(this.field(name, dialog), text);
    await this.button(action, dialog).click();
    await expect(this.page.getByRole("dialog", { name: title })).toBeHidden();
  }

  async pick(query: string) {
    await expect(this.dialog.getByRole("combobox")).toBeFocused();
    await this.page.keyboard.type(query);
    await this.page.keyboard.press("Enter");
  }

  async menu(name: string) {
    await this.page.getByRole("menuitem", { name, exact: true }).click();
  }

  async save() {
    await expect(this.button("Save")).toBeEnabled();
    await this.page.keyboard.press("Control+S");
    await expect(this.button("Saved")).toBeVisible();
  }

  /** With SCREENSHOTS set to a folder, keeps a picture of the screen in each theme, to look over. */
  async picture(name: string) {
    if (!process.env.SCREENSHOTS) return;
    for (const colorScheme of ["dark", "light"] as const) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`) });
    }
  }
}

export const test = base.extend<{ ui: Designer }>({
  ui: async ({ page }, provide) => {
    const ui = new Designer(page);
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "request",
      (request) =>
        /^http/.test(request.url()) &&
        !request.url().startsWith(ui.address.origin) &&
        faults.push(`Fetched ${request.url()}`),
    );
    await provide(ui);
    await ui.close();
    expect(faults).toEqual([]);
  },
});

export { expect };
