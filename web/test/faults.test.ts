import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { describe, it } from "node:test";
import { App, shows } from "./app";

describe("a model that goes wrong", () => {
  const app = new App("garden.c");

  for (const [action, message] of [
    ["Fail", /stopped with an error.*the <b>hose<\/b> burst/],
    ["Crash", /The model crashed/],
    ["Hang", /does not answer/],
  ] as const)
    it(`gives a message and a working rebuild button after "${action}"`, async () => {
      await app.runTo(2);
      await app.button(action).click();
      await shows(app.alert, message);
      await app.button("Rebuild").click();
      await app.restsAt(0);
      await app.alert.waitFor({ state: "detached" });
    });

  it("shows the compiler's errors when its file is saved, and loads once it is mended", async () => {
    const source = readFileSync(app.modelFile, "utf8");
    const line = source.split("\n").findIndex((text) => text.includes("me.x = 2.5f")) + 1;
    writeFileSync(app.modelFile, source.replace("me.x = 2.5f", "me.x = no_such_name"));
    await shows(app.alert, new RegExp(`garden\\.c:${line}:.*no_such_name`));
    await app.page.reload();
    await shows(app.alert, /no_such_name/);
    await app.runTo(2);
    writeFileSync(app.modelFile, source.replace('"Pace", 0.25', '"Speed", 0.5'));
    await app.box("Speed").waitFor();
    assert.equal(await app.box("Speed").inputValue(), "0.5");
    await app.alert.waitFor({ state: "detached" });
  });

  it("keeps showing the earlier run when the chosen model does not load", async () => {
    const source = readFileSync(app.modelFile, "utf8");
    const picker = app.page.getByRole("combobox", { name: "Model" });
    const legend = app.page.getByRole("list", { name: "Legend" });
    await picker.selectOption({ label: "Sugarscape" });
    await shows(legend, /sugar/);
    writeFileSync(app.modelFile, `${source}no_such_type x;`);
    await picker.selectOption({ label: "garden.c" });
    await shows(app.alert, /no_such_type/);
    await shows(legend, /sugar/);
    writeFileSync(app.modelFile, source);
    await shows(legend, /SOWN/);
  });

  it("says why a run cannot be built, and builds with the defaults again", async () => {
    await app.type("Grid width", "1000000");
    await app.type("Grid height", "1000000");
    await app.button("Rebuild").click();
    await shows(app.alert, /could not be built/);
    assert.ok(await app.button("Play").isDisabled());
    await app.button("Build with defaults").click();
    await app.restsAt(0);
    assert.equal(await app.box("Grid width").inputValue(), "8");
  });

  it("says so when the app has ended", async () => {
    await app.stopServer();
    await shows(app.alert, /Populace does not answer/);
  });
});
