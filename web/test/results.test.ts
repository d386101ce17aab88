import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { App, eventually, shell, shows } from "./app";
import { Picture } from "./pixels";

describe("charts and exports", () => {
  const app = new App("garden.c");
  const chart = (name: string) => app.page.getByRole("figure", { name, exact: true });
  const exported = async (control: string) => {
    await app.press("e");
    const file = await app.download(app.page.getByText(control));
    await app.button("Close").click();
    return file;
  };

  it("show a vector and a histogram", async () => {
    await shows(app.fact("y", chart("Wind")), "-4");
    await shows(app.fact("Magnitude", chart("Wind")), "5");
    const plot = chart("Places").locator(".u-over");
    await plot.scrollIntoViewIfNeeded();
    const bars = await Picture.of(plot);
    const filled = [1, 3, 5, 7].map(
      (x) => bars.at([(x / 8) * bars.width + 3, bars.height / 3]) === "#1c62d4",
    );
    assert.deepEqual(filled, [false, true, false, false]);
    await plot.hover({ position: { x: (3 / 8) * bars.width, y: 20 } });
    await shows(chart("Places"), /2 to 4: 2/);
  });

  it("give a command that replays every edit and press to the hash that is shown", async () => {
    const { page } = app;
    await app.runTo(4);
    await app.type("Rain", "90");
    await app.type("Mix, row 0, column 1", "6.5");
    await page.getByRole("combobox", { name: "Soil" }).selectOption({ index: 1 });
    await app.button("Play").click();
    await shows(app.phase, "Playing");
    await app.type("Pace", "0.35");
    await app.button("Cull").click();
    await app.button("Pause").click();
    await shows(app.phase, "Paused");
    await app.button("Sow <s>all</s>").click();
    await shows(app.stat("Sown"), "48");
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await app.press("e");
    await shows(page.getByTestId("replay"), /sow@/);
    await shows(
      page.getByRole("table", { name: "Edits and actions" }),
      /4Rain0\.9.*Pace0\.35.*Cull.*Sow <s>/,
    );
    await app.button("Copy").click();
    await app.button("Copied").waitFor();
    const command = await page.evaluate(() => navigator.clipboard.readText());
    const { state_hash: replayed } = JSON.parse(shell(`${command} --json`)) as {
      state_hash: string;
    };
    await shows(page.getByTestId("replay-hash"), replayed);
    await app.button("Close").click();
    assert.equal(await app.hash(), replayed);
  });

  it("keep a spike of one tick in a run at full speed", async () => {
    const { page } = app;
    await app.reset();
    if ((await app.button("Unlimited").getAttribute("aria-pressed")) === "false")
      await app.press("u");
    await page.getByRole("radio", { name: "Apart" }).check();
    await app.runTo(10_000);
    await page.getByText("Each point is the mean of 8 ticks").waitFor();
    await eventually(async () => {
      const plot = await Picture.of(chart("Spike").locator(".u-over"));
      const high = plot.find("#e0751a", 130).filter(([, y]) => y < plot.height / 3);
      assert.ok(high.length > 0, "no spike is drawn");
      for (const [x] of high) assert.ok(Math.abs(x / plot.width - 0.4321) < 0.02);
    });
  });

  it("zoom by a drag, give values under the pointer, and hide a line", async () => {
    const plot = chart("Spike").locator(".u-over");
    const box = await plot.boundingBox();
    assert.ok(box);
    const { mouse } = app.page;
    const hover = (share: number) =>
      mouse.move(box.x + share * box.width, box.y + 20, { steps: 2 });
    await hover(0.6);
    await mouse.down();
    await hover(0.69);
    await mouse.up();
    await hover(0.2);
    await shows(chart("Spike").locator(".chart-note"), /tick 6,\d{3}/);
    await plot.dblclick();
    await hover(0.25);
    await shows(chart("Spike").locator(".chart-note"), /tick 2,\d{3}/);
    const key = chart("Spike").getByRole("button");
    await key.click();
    await eventually(async () =>
      assert.deepEqual((await Picture.of(plot)).find("#e0751a", 60), []),
    );
    await key.click();
  });

  it("show the memory and the time of each phase", async () => {
    await shows(app.fact("Memory"), /^[\d.]+ [KM]iB$/);
    await shows(app.page.getByRole("table", { name: "Time per tick" }), /water[\d.]+ [nµm]s/);
    await app.press("Space");
    await shows(app.fact("Ticks a second"), /^[1-9][\d,.]*$/);
    await app.press("Space");
  });

  it("save every sample as the command line does", async () => {
    await app.reset();
    await app.runTo(3000);
    const { name, bytes } = await exported("Series as CSV");
    assert.match(name, /\.csv$/);
    assert.equal(bytes.toString(), shell("populace run garden.c --steps 3000 --stats -"));
  });

  it("open again at a key that comes before the browser has told of the closing", async () => {
    await app.press("e");
    await app.button("Close").evaluate(async (close: HTMLElement) => {
      close.click();
      await Promise.resolve();
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "e", bubbles: true }));
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    });
    assert.ok(await app.page.getByRole("dialog", { name: "Export" }).isVisible());
    await app.button("Close").click();
  });

  it("save the view and the charts as pictures", async () => {
    await eventually(async () => {
      const { name, bytes } = await exported("View as PNG");
      assert.equal(name, "garden-tick-3000.png");
      const view = await Picture.decode(app.page, bytes);
      assert.ok(view.find("#403020").length > 4 * view.find("#20c040").length);
      assert.ok(view.find("#20c040").length > 10_000);
    });
    const charts = await Picture.decode(app.page, (await exported("Charts as PNG")).bytes);
    assert.ok(charts.find("#1c62d4").length > 1000);
  });
});
