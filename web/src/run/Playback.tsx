import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { refusal } from "../connection";
import { Button } from "../ui/Button";
import { NumberEntry } from "../ui/Entry";
import { formatNumber } from "../ui/format";
import { parseNumber } from "../ui/numbers";
import { useShortcuts } from "../ui/shortcuts";
import { build, command, step, togglePlay } from "./commands";
import { alive, playing, state, status } from "./store";

const RATES = { min: 0.1, max: 1_000_000 };

function Tick(): JSX.Element {
  return (
    <span class="tick">
      <span class="muted">Tick</span> <b data-testid="tick">{formatNumber(status.value?.tick)}</b>
    </span>
  );
}

function RunTo(): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useShortcuts([{ keys: ["G"], does: "Run to a tick", run: () => input.current?.select() }]);
  const run = (): void => {
    const range = { min: 0, max: Number.MAX_SAFE_INTEGER, integer: true };
    const until = parseNumber(input.current?.value ?? "", range);
    const now = status.value?.tick ?? 0;
    if (typeof until !== "number") refusal.value = `Run to tick: ${until.problem}`;
    else if (until <= now)
      refusal.value = `The run is at tick ${now} already. Enter a later tick, or build it again.`;
    else {
      command({ type: "play", until });
      // So that the shortcuts work at once.
      input.current?.blur();
    }
  };
  return (
    <div class="row group">
      <label class="muted" for="until">
        Run to tick
      </label>
      <span class="entry">
        <input
          ref={input}
          id="until"
          type="text"
          inputMode="numeric"
          autocomplete="off"
          onKeyDown={({ key }) => {
            if (key === "Enter") run();
          }}
        />
      </span>
      <Button label="Go" disabled={!alive.value} onClick={run} />
    </div>
  );
}

function Rate(): JSX.Element {
  const rate = state.value?.pacing.rate ?? null;
  const [lastRate, setLastRate] = useState(30);
  const toggle = (): void => {
    if (rate !== null) setLastRate(rate);
    command({ type: "pace", rate: rate === null ? lastRate : null });
  };
  useShortcuts([{ keys: ["U"], does: "Target rate or unlimited", run: toggle }]);
  return (
    <div class={`row group ${rate === null ? "unlimited" : ""}`}>
      <label class="muted" for="rate">
        Rate
      </label>
      <NumberEntry
        id="rate"
        unit="/s"
        value={rate ?? lastRate}
        range={RATES}
        onChange={(typed) => command({ type: "pace", rate: typed })}
        onProblem={(problem) => (refusal.value = problem && `Rate: ${problem}`)}
      />
      <Button label="Unlimited" shortcut="U" pressed={rate === null} onClick={toggle} />
    </div>
  );
}

export function Playback(): JSX.Element {
  useShortcuts([
    { keys: ["Space", "P"], does: "Play or pause", run: togglePlay },
    { keys: ["S"], does: "Step one tick", run: step },
    { keys: ["Shift+B"], does: "Build tick 0", run: () => build() },
  ]);
  return (
    <>
      <div class="row transport" role="group" aria-label="Playback">
        <Button
          label={playing.value ? "Pause" : "Play"}
          icon={playing.value ? "pause" : "play"}
          look="primary"
          shortcut="Space"
          disabled={!alive.value}
          onClick={togglePlay}
        />
        <Button label="Step" icon="step" shortcut="S" disabled={!alive.value} onClick={step} />
        <Tick />
      </div>
      <RunTo />
      <Rate />
    </>
  );
}
