import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { App, eventually, shell, shows } from "./app";

describe("controls", () => {
  const app = new App("garden.c");

  it("show a model's markup as text", async () => {
    const { page } = app;
    await shows(app.stat("Sown <em>beds</em>"), "0");
    const text = (await page.locator("body").textContent()) ?? "";
    for (const label of [
      "<img src=x onerror=alert(1)>",
      "<i>Level</i>",
      "<u>Clay</u>",
      "<s>all</s>",
    ])
      assert.ok(text.includes(label), label);
    assert.equal(await page.locator("img, i, u, s, em").count(), 0);
    await eventually(async () => assert.equal(await page.title(), "Garden <b>bold</b> – Populace"));
  });

  it("reach the model from a slider, a box, a checkbox, a drop-down and a table", async () => {
    const { page } = app;
    await shows(app.stat("Dials"), "3,003");
    await page.getByRole("slider", { name: "<i>Level</i>" }).press("ArrowRight");
    await shows(app.stat("Dials"), "4,003");
    assert.equal(await app.box("<i>Level</i>").inputValue(), "4");
    await app.type("<i>Level</i>", "7");
    await page.getByRole("checkbox", { name: "Shade" }).check();
    await page.getByRole("combobox", { name: "Soil" }).selectOption({ label: "<u>Clay</u>" });
    await app.type("Mix, row 1, column 0", "8");
    await shows(app.stat("Dials"), "7,118");
  });

  it("refuse a value out of range, and take it back on Escape", async () => {
    await app.type("<i>Level</i>", "10");
    await shows(app.alert, "Enter a value from 1 to 9.");
    await app.box("<i>Level</i>").press("Escape");
    await app.alert.waitFor({ state: "detached" });
    assert.equal(await app.box("<i>Level</i>").inputValue(), "7");
  });

  it("show and take a chance as a percentage", async () => {
    assert.equal(await app.box("Rain").inputValue(), "12.5");
    await app.type("Rain", "50");
    await app.button("Export").click();
    await shows(app.page.getByTestId("replay"), /rain=0\.5\b/);
    await app.button("Close").click();
  });

  it("hold a reload parameter and a seed until a rebuild", async () => {
    const { page } = app;
    await app.reset();
    await shows(app.stat("Dials"), "3,003");
    await app.type("Seed", "18446744073709551615");
    const agents = page.getByRole("textbox", { name: /agents/i }).first();
    await agents.fill("5");
    await agents.press("Enter");
    await page.getByText(/A rebuild is due, to apply: Seed, .*agents/i).waitFor();
    assert.equal(await page.getByRole("img", { name: "Waiting for a rebuild" }).count(), 2);
    await shows(app.fact("Population"), "2");
    await app.button("Rebuild").click();
    await shows(app.fact("Population"), "5");
    await page.getByText("A rebuild is due").waitFor({ state: "detached" });
    await app.runTo(3);
    const run = shell(
      "populace run garden.c --seed 18446744073709551615 --set num_agents=5 --steps 3 --json",
    );
    assert.equal(await app.hash(), (JSON.parse(run) as { state_hash: string }).state_hash);
  });

  it("show an action's result while paused", async () => {
    await app.reset();
    await app.button("Sow <s>all</s>").click();
    await shows(app.stat("Sown"), "48");
    await app.restsAt(0);
  });

  it("step, play at a target rate, pause and run to a tick", async () => {
    await app.button("Step").click();
    await app.restsAt(1);
    await app.type("Rate", "5");
    const started = Date.now();
    await app.button("Play").click();
    await eventually(async () => assert.ok((await app.tick()) >= 3));
    await app.button("Pause").click();
    await shows(app.phase, "Paused");
    assert.ok((await app.tick()) <= 3 + (5 * (Date.now() - started)) / 1000);
    await app.button("Unlimited").click();
    await app.runTo(2000);
    await app.type("Run to tick", "7");
    await shows(app.alert, /at tick 2000 already/);
    await app.button("Dismiss").click();
  });

  it("work from the keyboard", async () => {
    const { page } = app;
    await app.press("Shift+B");
    await app.restsAt(0);
    await app.press("s");
    await app.restsAt(1);
    await app.press("g");
    await page.keyboard.type("9\n");
    await app.restsAt(9);
    await page.keyboard.type("sgs");
    assert.equal(await app.box("Run to tick").inputValue(), "s");
    await app.restsAt(10);
    await app.press("Space");
    await shows(app.phase, "Playing");
    await app.press("Space");
    await shows(app.phase, "Paused");
    await app.press("?");
    await shows(page.getByRole("dialog"), /Play or pause\s*Space/);
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "detached" });
  });

  it("each have a name, and a ring when in focus", async () => {
    const { page } = app;
    const tree = await page.locator("body").ariaSnapshot();
    assert.match(tree, /- slider "Pace"/);
    assert.doesNotMatch(tree, /- (button|textbox|slider|checkbox|combobox|radio)(?! ")\b/);
    await app.button("Play").focus();
    await page.keyboard.press("Tab");
    assert.equal(
      await app.button("Step").evaluate((step) => getComputedStyle(step).outlineStyle),
      "solid",
    );
  });

  it("follow the system's theme until one is chosen", async () => {
    const { page } = app;
    const isPainted = (color: string) =>
      eventually(async () => {
        const header = page.locator("header");
        assert.equal(await header.evaluate((bar) => getComputedStyle(bar).backgroundColor), color);
      });
    await isPainted("rgb(255, 255, 255)");
    await page.emulateMedia({ colorScheme: "dark" });
    await isPainted("rgb(23, 27, 35)");
    await app.press("t");
    await isPainted("rgb(255, 255, 255)");
  });

  it("all fit across a narrow window", async () => {
    await app.page.setViewportSize({ width: 380, height: 700 });
    await eventually(async () => {
      const outside = await app.page
        .locator("button, input, select, canvas")
        .evaluateAll(
          (all) => all.filter((one) => one.getBoundingClientRect().right > innerWidth).length,
        );
      assert.equal(outside, 0);
    });
  });
});

describe("the model picker", () => {
  const app = new App("virus_network", "--set", "num_agents=40");

  it("comes with the layout's controls for a network, which change no hash", async () => {
    const { page } = app;
    const built = await app.hash();
    assert.equal(await app.box("Layout budget").inputValue(), "4");
    await app.type("Layout budget", "0.1");
    const view = page.getByRole("application");
    const toggle = (name: string) => page.getByRole("checkbox", { name, exact: true }).click();
    const settles = () =>
      eventually(async () => {
        const before = await view.screenshot();
        await page.waitForTimeout(200);
        assert.ok(before.equals(await view.screenshot()));
      });
    await toggle("Layout while paused");
    await settles();
    await app.button("Rewire a link").click();
    await eventually(async () => assert.notEqual(await app.hash(), built));
    const hash = await app.hash();
    const still = await view.screenshot();
    await toggle("Layout while paused");
    await eventually(async () => assert.ok(!still.equals(await view.screenshot())));
    await toggle("Layout");
    await settles();
    assert.equal(await app.hash(), hash);
  });

  it("builds another model, and shows its cohorts as a table", async () => {
    const { page } = app;
    await page
      .getByRole("combobox", { name: "Model" })
      .selectOption({ label: "Insects, as Cohorts" });
    await page.getByText("Eggs, larvae, pupae and adults under sterile release").waitFor();
    const table = page.getByRole("table", { name: "insect" });
    await table.getByRole("button", { name: "count" }).click();
    const counts = (await table.locator("td:nth-last-child(2)").allInnerTexts()).map(Number);
    assert.equal(
      counts.reduce((sum, count) => sum + count),
      100,
    );
    assert.deepEqual(
      counts,
      [...counts].sort((a, b) => a - b),
    );
    assert.equal(await page.getByText("Layout budget").count(), 0);
  });

  it("moves a run to a device, with the same result", async () => {
    const { page } = app;
    await page.getByRole("combobox", { name: "Model" }).selectOption({ label: "Boltzmann Wealth" });
    await app.stat("Gini").waitFor();
    await app.runTo(3);
    const hash = await app.hash();
    await page
      .getByRole("radio", { name: /GPU|OpenCL/, disabled: false })
      .first()
      .check();
    await app.button("Rebuild").click();
    await app.restsAt(0);
    await shows(app.fact("Device"), /\w/);
    await app.runTo(3);
    assert.equal(await app.hash(), hash);
  });
});
