import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { link } from "../connection";
import { Shell } from "../Shell";
import { formatNumber, formatRounded } from "../ui/format";
import { Charts } from "./Charts";
import { ExportButton } from "./Export";
import { LayoutSection, ModelSection } from "./ModelSection";
import { Notices } from "./Notices";
import { Actions, Parameters } from "./Parameters";
import { Performance } from "./Performance";
import { Playback } from "./Playback";
import { replay, state, status } from "./store";
import { Viewer } from "./Viewer";

const PHASES = { building: "Building", paused: "Paused", playing: "Playing", failed: "Stopped" };

function Readings(): JSX.Element {
  if (link.value !== "open" || !state.value)
    return <span class="phase">{link.value === "opening" ? "Connecting" : "Disconnected"}</span>;
  const { phase, until, seed } = state.value;
  const hash =
    phase === "paused" && replay.value?.tick === status.value?.tick && replay.value?.hash;
  return (
    <>
      <span class={`phase ${phase}`} role="status" aria-label="Phase">
        {PHASES[phase]}
        {phase === "playing" && until !== null && ` to tick ${formatNumber(until)}`}
      </span>
      <span>Seed {seed}</span>
      {phase === "playing" && (
        <span>{formatRounded(status.value?.ticksPerSecond ?? 0)} ticks a second</span>
      )}
      {hash && (
        <span>
          State hash <code data-testid="hash">{hash}</code>
        </span>
      )}
    </>
  );
}

/** Watches and steers one run. */
export function RunPage(): JSX.Element {
  const model = state.value?.model;
  useEffect(() => {
    document.title = model ? `${model.title} – Populace` : "Populace";
  }, [model?.title]);
  const toolbar = (
    <>
      <Playback />
      <ExportButton />
    </>
  );
  return (
    <Shell toolbar={toolbar} status={<Readings />}>
      <main class="run">
        <aside class="setup" aria-label="Set-up">
          {state.value && <ModelSection state={state.value} />}
          {model && <Actions model={model} />}
          {model && <Parameters key={model.model} model={model} />}
          {state.value?.hasLayout && <LayoutSection pacing={state.value.pacing} />}
        </aside>
        <Viewer>
          <Notices />
        </Viewer>
        <aside class="results" aria-label="Results">
          {model && <Charts key={model.model} stats={model.stats} />}
          <Performance />
        </aside>
      </main>
    </Shell>
  );
}
