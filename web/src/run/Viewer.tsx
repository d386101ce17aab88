import { computed } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { Segmented, Select } from "../ui/fields";
import { formatNumber } from "../ui/format";
import { useShortcuts } from "../ui/shortcuts";
import { CohortTable } from "../view/CohortTable";
import { Legend } from "../view/Legend";
import { Inspector } from "./Inspector";
import { Stage } from "./Stage";
import { drawable, frame, state } from "./store";
import * as viewport from "./viewport";

const ZOOM_STEP = 1.5;
const AGENT_STYLES = [
  { value: "auto", label: "Auto", hint: "Points, or density where there are too many" },
  { value: "points", label: "Points" },
  { value: "density", label: "Density" },
] as const;

const layers = computed(() => frame.value?.layers ?? []);
const hasEdges = computed(() => layers.value.some(({ kind }) => kind === "edges"));
// As text, so that a frame with the same populations changes nothing.
const populationIds = computed(() =>
  layers.value.flatMap(({ kind, id }) => (kind === "agents" ? [id] : [])).join(" "),
);
const zoomText = computed(
  () => `${formatNumber(Number(viewport.camera.value?.zoom.toPrecision(2)))}×`,
);

function FindAgent({ populations }: { populations: string[] }): JSX.Element {
  const [chosen, setChosen] = useState(0);
  const population = populations[chosen] ?? populations[0];
  return (
    <div class="row find">
      {populations.length > 1 && (
        <Select label="Population" choices={populations} value={chosen} onChange={setChosen} />
      )}
      <input
        type="text"
        aria-label="Inspect an agent by its id"
        placeholder="Find by id"
        onKeyDown={({ key, currentTarget }) => {
          if (key !== "Enter") return;
          const id = currentTarget.value.trim();
          viewport.select(id ? { type: "select", population, id } : undefined);
          currentTarget.blur();
        }}
      />
    </div>
  );
}

function ViewBar(): JSX.Element {
  const { agents, edges } = viewport.settings.value;
  const zoomIn = (): void => viewport.zoom(ZOOM_STEP);
  const zoomOut = (): void => viewport.zoom(1 / ZOOM_STEP);
  useShortcuts([
    { keys: ["+", "="], does: "Zoom in", run: zoomIn },
    { keys: ["-"], does: "Zoom out", run: zoomOut },
    { keys: ["0"], does: "Fit the view", run: viewport.fit },
    { keys: ["F"], does: "Follow the selection", run: viewport.toggleFollowing },
    { keys: ["Escape"], does: "Clear the selection", run: () => viewport.select() },
  ]);
  return (
    <div class="view-bar row">
      {populationIds.value && (
        <Segmented<viewport.AgentStyle>
          label="Draw agents as"
          options={AGENT_STYLES}
          value={agents}
          onChange={(style) => viewport.change({ agents: style })}
        />
      )}
      {(hasEdges.value || !edges) && (
        <Button label="Edges" pressed={edges} onClick={() => viewport.change({ edges: !edges })} />
      )}
      {populationIds.value && (
        <FindAgent key={populationIds.value} populations={populationIds.value.split(" ")} />
      )}
      <div class="row zoom">
        <Button
          label="Zoom out"
          icon="minus"
          shortcut="-"
          iconOnly
          look="quiet"
          onClick={zoomOut}
        />
        <span class="muted" data-testid="zoom">
          {zoomText}
        </span>
        <Button label="Zoom in" icon="plus" shortcut="+" iconOnly look="quiet" onClick={zoomIn} />
        <Button
          label="Fit the view"
          icon="fit"
          shortcut="0"
          iconOnly
          look="quiet"
          onClick={viewport.fit}
        />
      </div>
    </div>
  );
}

function Cohorts(): JSX.Element | null {
  const tables = layers.value.filter((layer) => layer.kind === "cohorts");
  if (tables.length === 0) return null;
  return (
    <div class={drawable.value ? "cohorts" : "cohorts alone"}>
      {tables.map((layer) => (
        <CohortTable key={layer.id} layer={layer} />
      ))}
    </div>
  );
}

function LiveLegend(): JSX.Element {
  return <Legend layers={layers.value} />;
}

/** The middle of the page. The children go above the view. */
export function Viewer({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <section class="viewer" aria-label="View">
      {drawable.value && <ViewBar />}
      {children}
      <div class="scene">
        <Stage />
        <Cohorts />
        <Inspector />
        {state.value?.phase === "building" && <p class="placeholder building">Building…</p>}
      </div>
      <LiveLegend />
    </section>
  );
}
