import assert from "node:assert/strict";
import { resolve } from "node:path";
import { before, describe, it } from "node:test";
import { App, eventually, shell, shows } from "./app";

type Row = Record<string, string>;

/** For tables with no comma in a cell. */
function table(path: string): Row[] {
  const [head = [], ...rows] = shell(`cat ${path}`)
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return rows.map((cells) => Object.fromEntries(head.map((name, at) => [name, cells[at] ?? ""])));
}

function shown(cell: string | undefined) {
  return Number(Number(cell).toPrecision(4)).toLocaleString("en", { maximumFractionDigits: 9 });
}

function controls(app: App) {
  return {
    view: (name: string) => app.page.getByRole("radio", { name, exact: true }).check(),
    pick: (name: string, label: string) =>
      app.page.getByRole("combobox", { name, exact: true }).selectOption({ label }),
    title: () => app.page.getByRole("region", { name: "View" }).getByRole("heading"),
    rows: (name: string) => app.page.getByRole("table", { name }).locator("tbody tr"),
    cell: () => app.page.getByRole("status", { name: "Cell" }),
  };
}

describe("a sweep's folder", () => {
  let runs: Row[] = [];
  let summary: Row[] = [];
  before(() => {
    shell(`cp '${resolve("test/models/garden.c")}' plot.c
      populace sweep plot.c --vary rain=0.1,0.5,0.9 --vary soil=all --vary action.fail=never,3 \
        --act cull@2 --reps 5 --steps 6 --measure sown.final,dials.max --out '<i>plots' --threads 1 \
        || test $? = 3`);
    runs = table("'<i>plots/runs.csv'");
    shell(`populace sweep virus_network --set num_agents=60 --vary virus_spread_chance=0.1,0.2,0.4 \
        --vary network=all --act rewire@3 --reps 10 --steps 12 --out rates --threads 1`);
    summary = table("rates/summary.csv");
  });

  describe("of a shipped model", () => {
    const app = new App("--open", "rates");
    const { view, pick, title, rows, cell } = controls(app);
    const interval = (row?: Row) =>
      `${shown(row?.["infected.max.low"])} to ${shown(row?.["infected.max.high"])}`;

    it("overlays the series of the chosen points", async () => {
      await pick("Statistic", "infected");
      await shows(title(), "infected by tick");
      await app.button("Clear points").click();
      for (const row of [summary[1], summary[4]]) {
        const name = `virus_spread_chance = ${row?.virus_spread_chance ?? ""}, network = ${row?.network ?? ""}`;
        await app.page.getByRole("checkbox", { name }).check();
        await shows(app.stat(name), shown(row?.["infected.final.mean"]));
      }
      const lines = app.page.locator(".series");
      assert.equal(await lines.count(), 2);
      await lines.first().click();
      await app.page.getByRole("checkbox", { checked: true }).first().click();
      await eventually(async () => assert.equal(await lines.count(), 1));
      assert.equal(await lines.getAttribute("aria-pressed"), "true");
      await shows(lines, /at 12$/);
    });

    it("draws response curves with the intervals of summary.csv", async () => {
      await app.press("2");
      await pick("Measure", "infected.max");
      await shows(title(), "infected.max by virus_spread_chance");
      await shows(app.stat("network = Geometric"), shown(summary[5]?.["infected.max.mean"]));
      await shows(rows("Means").nth(1).locator("td").nth(3), interval(summary[2]));
      await pick("Across", "network");
      await shows(app.stat("virus_spread_chance = 0.1"), shown(summary[1]?.["infected.max.mean"]));
      await pick("Across", "virus_spread_chance");
    });

    it("has a heat map that the keyboard reads, and that a reload keeps", async () => {
      await view("Heat map");
      await app.page.reload();
      await shows(title(), "infected.max by virus_spread_chance and network");
      const map = app.page.getByRole("application");
      await map.press("ArrowRight");
      await map.press("ArrowUp");
      await shows(
        cell(),
        new RegExp(`chance 0.2 network Geometric .* ${interval(summary[3])} Runs 10`),
      );
      const means = summary.map((row) => Number(row["infected.max.mean"]));
      const highest = means.indexOf(Math.max(...means));
      const color = await map.evaluate(
        (canvas: HTMLCanvasElement, at) => [
          ...(canvas.getContext("2d")?.getImageData(at >> 1, 1 - (at & 1), 1, 1).data ?? []),
        ],
        highest,
      );
      assert.deepEqual(color, [0xfd, 0xf3, 0xa0, 255]);
      await map.press("Enter");
      await shows(title(), `Runs of point ${summary[3]?.point ?? ""}`);
      await app.button("Show every point").click();
    });

    it("sorts and pages its runs, and opens one that ends with the row's hash", async () => {
      const all = table("rates/runs.csv");
      const last = all.sort((a, b) => Number(a["infected.sum"]) - Number(b["infected.sum"])).at(-1);
      await app.button("infected.sum").click();
      await app.button("Last page").click();
      await shows(app.page.getByRole("status", { name: "Rows" }), "51–60 of 60");
      await shows(rows("Runs").last(), new RegExp(last?.state_hash ?? "none"));
      await rows("Runs").last().getByRole("button", { name: "Open" }).click();
      await app.button("Run to its end").click();
      await app.restsAt(12);
      await shows(app.page.getByTestId("hash"), last?.state_hash ?? "none");
      await app.page.getByText("has the state hash that the study recorded").waitFor();
      await app.button("Rewire a link").click();
      await app.page.getByText("this is another run").waitFor();
    });

    it("estimates, starts, stops and resumes a sweep", async () => {
      const launch = app.page.getByRole("complementary", { name: "Estimate and start" });
      await app.press("V");
      await app.button("New sweep").click();
      await app.button("Add a parameter or action").click();
      await pick("Factor 1", "Tick of: Rewire a link");
      await app.type("Levels of factor 1", "soon");
      await shows(app.alert, /soon/);
      assert.ok(await app.button("Start the sweep").isDisabled());
      await app.type("Levels of factor 1", "never,2,4");
      await app.type("Replicates", "1e6");
      await app.page.getByLabel("Keep each run's series").uncheck();
      await shows(app.fact("Runs", launch), "3,000,000");
      await shows(
        app.page.getByTestId("sweep-command"),
        /sweep virus_network --set num_agents=60 .* --vary action.rewire=never,2,4 --reps 1000000 .* --out studies\/virus_network-1$/,
      );
      await app.button("Start the sweep").click();
      const progress = app.page.getByTestId("progress");
      await shows(progress, /^[1-9][\d,]* of 3,000,000 runsAbout \d+ \w+ left$/);
      await rows("Means").first().waitFor();
      await app.button("Stop").click();
      await shows(app.stage, "Stopped");
      const done = async () => parseInt((await progress.innerText()).replaceAll(",", ""));
      const stored = await done();
      await app.button("Resume").click();
      await shows(app.stage, "Running");
      await eventually(async () => assert.ok((await done()) > stored));
      await app.button("Stop").click();
      await shows(app.stage, "Stopped");
    });
  });

  describe("of someone's own model", () => {
    const app = new App("--open", "<i>plots");
    const { view, rows } = controls(app);

    it("shows reasons, levels and names as text", async () => {
      await view("Runs");
      await app.fact("Failed").getByRole("button").click();
      await shows(app.page.getByRole("status", { name: "Rows" }), "1–30 of 30");
      await shows(rows("Runs").last(), /<u>Clay<\/u>3failed.*the <b>hose<\/b> burst/);
      assert.equal(await app.page.locator("main :is(i, u, b), footer i").count(), 0);
      await app.page.getByLabel("Only those that failed").uncheck();
    });

    it("asks before it compiles the model", async () => {
      await shows(rows("Runs").nth(2), new RegExp(runs[2]?.state_hash ?? "none"));
      await rows("Runs").nth(2).getByRole("button").click();
      await shows(app.page.getByRole("dialog"), /\/plot\.c/);
      await app.button("Compile and run").click();
      await app.button("Run to its end").click();
      await app.restsAt(6);
      await shows(app.page.getByTestId("hash"), runs[2]?.state_hash ?? "none");
    });
  });
});

function search(name: string, rules: string) {
  shell(`echo '{model: virus_network, set: {num_agents: 60}, steps: 12, reps: 2,
    vary: {virus_spread_chance: "0:0.5"}, search: {budget: 40, ${rules}}}' > ${name}.yaml
    populace search ${name}.yaml --out ${name} --threads 1`);
  return table(`${name}/search.csv`);
}

describe("a search's folder", () => {
  let trials: Row[] = [];
  before(() => void (trials = search("fit", "maximize: infected.max")));
  const app = new App("--open", "fit");

  it("shows the best so far, and the best point", async () => {
    const best = trials.find((row) => /^(1|true)$/.test(row.best ?? ""));
    await shows(controls(app).title(), "Maximizing infected.max");
    await shows(app.stat("Best so far"), shown(trials.at(-1)?.best_so_far));
    await shows(app.fact("virus_spread_chance"), best?.virus_spread_chance ?? "none");
    await shows(app.fact("On fresh seeds"), shown(best?.confirmed));
  });
});

describe("a pattern search's folder", () => {
  let trials: Row[] = [];
  const side = (measure: string, cells: number) =>
    `{measure: ${measure}, from: 0, to: 60, cells: ${cells}}`;
  before(() => {
    trials = search(
      "map",
      `method: pattern, x: ${side("infected.max", 6)}, y: ${side("resistant.final", 4)}`,
    );
  });
  const app = new App("--open", "map");

  it("shows the cells that it filled", async () => {
    const { title, cell } = controls(app);
    await shows(title(), `${trials.at(-1)?.cells_filled ?? ""} of 24 cells filled`);
    const map = app.page.getByRole("application");
    for (let column = 0; column < 5; column++) await map.press("ArrowRight");
    const hits = trials.filter((row) => row.cell === "5").length;
    await shows(cell(), `infected.max 50 to 60 resistant.final 0 to 15 Points ${hits} `);
  });
});
