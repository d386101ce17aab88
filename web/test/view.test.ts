import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { App, eventually, shows } from "./app";
import { assertNear, Picture, type Point } from "./pixels";

const BACKGROUND = "#11141a";

/** Looks at the canvas until a check passes. */
async function sees(app: App, check: (picture: Picture) => void) {
  let picture: Picture | undefined;
  await eventually(async () =>
    check((picture = await Picture.of(app.page.getByRole("application")))),
  );
  assert.ok(picture);
  return picture;
}

function click(app: App, [x, y]: Point) {
  return app.page.getByRole("application").click({ position: { x, y } });
}

describe("the view of a grid and its agents", () => {
  const app = new App("garden.c");
  const [BARE, SOWN, YOUNG, OLD] = ["#403020", "#20c040", "#ffd000", "#e02080"];
  const WORLD: Point = [8, 6];
  const inspector = () => app.page.getByRole("region", { name: "Inspector" });

  it("shows each cell's state and each agent's place, with a legend", async () => {
    await app.runTo(3);
    await sees(app, (picture) => {
      for (let x = 0; x < 8; x++)
        for (let y = 0; y < 6; y++)
          assert.equal(
            picture.at(picture.place(WORLD, [x + 0.8, y + 0.2])),
            y === 0 && x < 3 ? SOWN : BARE,
          );
      assertNear(picture.middleOf(YOUNG), picture.place(WORLD, [3.25, 1.5]));
      assertNear(picture.middleOf(OLD), picture.place(WORLD, [3.25, 4.5]));
      assert.equal(picture.at([3, 3]), BACKGROUND);
    });
    await shows(app.page.getByRole("list", { name: "Legend" }), /BARE.*SOWN.*YOUNG.*OLD/);
  });

  it("zooms about the pointer, pans, and keeps its place in a reloaded tab", async () => {
    const { page } = app;
    const box = await page.getByRole("application").boundingBox();
    assert.ok(box);
    const whole = await sees(app, () => undefined);
    const [x, y] = whole.middleOf(YOUNG);
    await page.mouse.move(box.x + x, box.y + y);
    await page.mouse.wheel(0, -200);
    await shows(page.getByTestId("zoom"), "1.5×");
    await sees(app, (picture) => {
      assertNear(picture.middleOf(YOUNG), [x, y]);
      assert.ok(picture.find(BACKGROUND).length < whole.find(BACKGROUND).length);
    });
    await page.mouse.down();
    await page.mouse.move(box.x + x + 40, box.y + y + 30);
    await page.mouse.up();
    await app.press("ArrowRight");
    const hash = await app.hash();
    await page.reload();
    await app.restsAt(3);
    await sees(app, (picture) => assertNear(picture.middleOf(YOUNG), [x - 20, y + 30]));
    assert.equal(await app.hash(), hash);
    await shows(app.stat("Sown"), "3");
    await app.button("Fit the view").click();
    await shows(page.getByTestId("zoom"), "1×");
  });

  it("shows the lanes of a clicked cell or agent", async () => {
    const picture = await sees(app, (shown) =>
      assertNear(shown.middleOf(OLD), shown.place(WORLD, [3.25, 4.5])),
    );
    await click(app, picture.place(WORLD, [1.5, 0.5]));
    await shows(inspector().getByRole("heading"), "bed (1, 0)");
    await shows(app.fact("growth", inspector()), "SOWN");
    await click(app, picture.middleOf(OLD));
    await shows(inspector().getByRole("heading"), "snail 1");
    await shows(app.fact("x", inspector()), "3.25");
    await app.press("Escape");
    await inspector().waitFor({ state: "detached" });
  });

  it("says when no agent has the id that is asked for", async () => {
    for (const id of ["7", "slug"]) {
      await app.type("Inspect an agent by its id", id);
      await shows(inspector(), /No living agent has that id/);
      await app.press("Escape");
      await inspector().waitFor({ state: "detached" });
    }
  });

  it("follows an agent, and stops drawing it when it retires", async () => {
    await app.type("Inspect an agent by its id", "0");
    await app.button("Follow").click();
    await app.runTo(9);
    await shows(app.fact("x", inspector()), "4.75");
    await sees(app, (picture) =>
      assertNear(picture.middleOf(YOUNG), [picture.width / 2, picture.height / 2]),
    );
    await app.button("Cull").click();
    await shows(inspector(), /This agent has gone/);
    await app.press("Escape");
    await app.press("0");
    await sees(app, (picture) => {
      assertNear(picture.middleOf(OLD), picture.place(WORLD, [4.75, 4.5]));
      assert.equal(picture.find(YOUNG).length, 0);
    });
  });

  it("draws agents as a density on request", async () => {
    await app.page.getByRole("radio", { name: "Density" }).check();
    await shows(app.page.getByRole("list", { name: "Legend" }), /as density/);
    await sees(app, (picture) => {
      assert.notEqual(picture.at(picture.place(WORLD, [4.75, 4.5])), BARE);
      assert.equal(picture.at(picture.place(WORLD, [4.75, 1.5])), BARE);
      assert.ok(picture.find(OLD).length < 20);
    });
  });

  it("comes back after the browser takes its graphics context", async () => {
    await app.page.getByRole("application").evaluate(async (canvas: HTMLCanvasElement) => {
      const control = canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context");
      control?.loseContext();
      await new Promise((lost) =>
        canvas.addEventListener("webglcontextlost", () => setTimeout(lost)),
      );
      control?.restoreContext();
    });
    await sees(app, (picture) => assert.equal(picture.at(picture.place(WORLD, [0.5, 0.5])), SOWN));
  });

  it("goes on drawing when it takes that of an earlier visit to the page", async () => {
    const earlier = await app.page.getByRole("application").elementHandle();
    await app.press("V");
    await app.button("Start the sweep").waitFor();
    await app.press("V");
    await sees(app, (picture) => assert.equal(picture.at(picture.place(WORLD, [0.5, 3.5])), BARE));
    await earlier?.evaluate(async (canvas: HTMLCanvasElement) => {
      canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
      await new Promise((lost) => canvas.addEventListener("webglcontextlost", lost));
    });
    await app.button("Sow <s>all</s>").click();
    await sees(app, (picture) => assert.equal(picture.at(picture.place(WORLD, [0.5, 3.5])), SOWN));
  });
});

describe("the view of hexagons and edges", () => {
  const app = new App("honeycomb.c");
  const PITCH = Math.sqrt(3) / 2;
  const WORLD: Point = [4.5, (4 + 1 / 3) * PITCH];
  const middle = (x: number, y: number): Point => [x + 0.5 + (y % 2) / 2, (y + 2 / 3) * PITCH];
  const EDGE = "#ff0000";

  it("draws a field's cell as a hexagon in a shifted row", async () => {
    const [x, y] = middle(1, 1);
    const picture = await sees(app, (shown) => {
      const at = (dx: number, dy: number) => shown.at(shown.place(WORLD, [x + dx, y + dy]));
      const [full, empty] = [at(0, 0), at(1, 0)];
      assert.equal(new Set([full, empty, BACKGROUND]).size, 3);
      assertNear(shown.middleOf(full), shown.place(WORLD, [x, y]));
      assert.deepEqual([at(0, 0.52), at(0, -0.52), at(0.45, 0.25)], [full, full, full]);
      assert.deepEqual([at(0.4, 0.42), at(-0.4, -0.42), at(0.55, 0)], [empty, empty, empty]);
    });
    await shows(app.page.getByRole("list", { name: "Legend" }), /comb\.honey01/);
    await click(app, picture.place(WORLD, [x, y + 0.52]));
    await shows(app.fact("honey"), "1");
    await app.press("Escape");
  });

  it("draws an edge in its colour, and an arrow once it has a direction", async () => {
    const thickness = (picture: Picture, side: -1 | 1) =>
      new Set(
        picture
          .find(EDGE, 90)
          .filter(([x]) => side * (x - picture.place(WORLD, middle(1.5, 3))[0]) > 0)
          .map(([, y]) => y),
      ).size;
    await sees(app, (picture) => {
      assert.ok(thickness(picture, 1) > 0 && thickness(picture, 1) <= 3);
    });
    await app.page.getByRole("checkbox", { name: "Directed" }).check();
    await app.runTo(1);
    await sees(app, (picture) =>
      assert.ok(thickness(picture, 1) > 5 && thickness(picture, -1) <= 3),
    );
    await app.button("Edges").click();
    await sees(app, (picture) => assert.equal(thickness(picture, 1), 0));
  });
});

describe("the view of a network with more edges than a frame holds", () => {
  const app = new App("virus_network", "--set", "num_agents=120000", "--set", "network=Geometric");

  it("goes from a density and a sample to every node and edge as it zooms in", async () => {
    const legend = app.page.getByRole("list", { name: "Legend" });
    await app.page.getByRole("checkbox", { name: "Layout", exact: true }).click();
    await shows(legend, /[\d,]{6} of [\d,]{7} drawn.*as density/);
    for (let press = 0; press < 8; press++) await app.press("+");
    await shows(legend, /BLOCKED[\d,]{3,5} of [\d,]{7} drawn.*RESISTANT$/);
    await shows(app.page.getByTestId("zoom"), "26×");
    await sees(app, (picture) => assert.ok(picture.find("#007af5").length > 2000));
  });
});
