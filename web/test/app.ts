// Starts the program that $POPULACE names, and drives its page in Chromium.
import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

const PATIENCE_MS = 60_000;
const program = resolve(process.env.POPULACE ?? "../build/populace");
const folder = mkdtempSync(join(tmpdir(), "populace-page-"));
const env = {
  ...process.env,
  PATH: `${dirname(program)}:${process.env.PATH ?? ""}`,
  XDG_CACHE_HOME: join(folder, "cache"),
};
let browser: Browser | undefined;

function launch() {
  const name = process.env.CHROMIUM ?? "chromium";
  const found = execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" });
  return chromium.launch({
    executablePath: found.trim(),
    args: ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

export async function closeBrowser() {
  await browser?.close();
  rmSync(folder, { recursive: true });
}

/** Retries a check until it passes, since the page shows what the server says a little later. */
export async function eventually(check: () => Promise<void>) {
  const deadline = Date.now() + PATIENCE_MS;
  for (let pause = 30; ; pause = Math.min(2 * pause, 1000)) {
    try {
      await check();
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(pause);
    }
  }
}

export function shows(locator: Locator, expected: string | RegExp) {
  return eventually(async () => {
    const text = (await locator.textContent()) ?? "";
    if (typeof expected === "string") assert.equal(text, expected);
    else assert.match(text, expected);
  });
}

/** Runs a command line where the app runs, and returns what it prints. */
export function shell(line: string) {
  return execFileSync("sh", ["-c", line], { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
}

export class App {
  page!: Page;
  /** The copy of a test's model that the app watches. */
  modelFile = "";
  private server?: ChildProcess;
  private readonly errors: string[] = [];

  /** Runs for the length of the present `describe`. A model that ends in ".c" is in models/.
   *  "--open" and a folder start it on a study. */
  constructor(model: string, ...options: string[]) {
    before(() => this.start(model, options));
    afterEach(() => assert.deepEqual(this.errors.splice(0), []));
    after(async () => {
      await this.stopServer();
      await this.page.context().close();
    });
  }

  private async start(model: string, options: string[]) {
    if (model.endsWith(".c")) {
      this.modelFile = join(folder, model);
      copyFileSync(join("test/models", model), this.modelFile);
    }
    const server = spawn(program, ["app", model, ...options, "--no-browser", "--threads", "1"], {
      cwd: folder,
      env,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.server = server;
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const [address] = (await once(createInterface(server.stdout), "line", { signal })) as [string];
    browser ??= await launch();
    this.page = await browser.newPage({ viewport: { width: 1100, height: 640 } });
    this.page.setDefaultTimeout(PATIENCE_MS);
    this.page.on("pageerror", (error) => this.errors.push(error.message));
    this.page.on("console", (message) => {
      if (/Content Security Policy|GL_INVALID|WebGL: INVALID/.test(message.text()))
        this.errors.push(message.text());
    });
    await this.page.goto(address);
    if (model === "--open") await this.stage.waitFor();
    else await this.restsAt(0);
  }

  async stopServer() {
    const { server } = this;
    this.server = undefined;
    if (server?.kill()) await once(server, "exit");
  }

  get phase() {
    return this.page.getByRole("status", { name: "Phase" });
  }

  /** Of a study. */
  get stage() {
    return this.page.getByRole("status", { name: "Stage" });
  }

  get alert() {
    return this.page.getByRole("alert");
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  box(name: string) {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  /** The value beside a name in a list of facts. */
  fact(name: string, within: Locator = this.page.locator("body")) {
    return within.locator(`dt:text-is("${name}") + dd`);
  }

  /** A statistic's value, in its chart's legend. */
  stat(label: string) {
    return this.page.locator(".series", { hasText: label }).locator("b");
  }

  async type(name: string, text: string) {
    await this.box(name).fill(text);
    await this.box(name).press("Enter");
  }

  /** Presses a key with no control in focus. */
  async press(key: string) {
    await this.page.evaluate(() => (document.activeElement as HTMLElement).blur());
    await this.page.keyboard.press(key);
  }

  async tick() {
    return Number((await this.page.getByTestId("tick").innerText()).replaceAll(",", ""));
  }

  async restsAt(tick: number) {
    await shows(this.page.getByTestId("tick"), tick.toLocaleString("en"));
    await shows(this.phase, "Paused");
  }

  async runTo(tick: number) {
    await this.type("Run to tick", String(tick));
    await this.restsAt(tick);
  }

  hash() {
    return this.page.getByTestId("hash").innerText();
  }

  /** Tick 0 with the defaults, in full view. */
  async reset() {
    const step = this.button("Step");
    if ((await this.tick()) === 0 && (await step.isEnabled())) {
      await step.click();
      await this.restsAt(1);
    }
    await this.button("Build with defaults").click();
    await this.restsAt(0);
    await this.press("0");
  }

  async download(control: Locator) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), control.click()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }
}
