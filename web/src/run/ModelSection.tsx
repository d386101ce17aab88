import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { hello } from "../connection";
import type { Device, Pacing, State } from "../protocol";
import { Button } from "../ui/Button";
import { Section } from "../ui/containers";
import { Entry } from "../ui/Entry";
import { CheckField, Field, NumberField, Segmented, Select } from "../ui/fields";
import type { Problem } from "../ui/numbers";
import { build, command, deviceIsDue, nextBuild, seedIsDue } from "./commands";
import { ReloadMark } from "./ReloadMark";

const LAST_SEED = 2n ** 64n - 1n;
const DEVICE_NAMES = { cpu: "CPU", gpu: "GPU", opencl: "OpenCL" };

function chooseSeed(text: string): Problem | undefined {
  if (!/^\s*\d+\s*$/.test(text) || BigInt(text) > LAST_SEED)
    return { problem: `Enter a whole number from 0 to ${LAST_SEED.toString()}.` };
  nextBuild.value = { ...nextBuild.value, seed: BigInt(text).toString() };
  return undefined;
}

function SeedField({ seed }: { seed: string }): JSX.Element {
  const [problem, setProblem] = useState("");
  const roll = (): void => void chooseSeed(String(Math.floor(Math.random() * 1e9)));
  return (
    <Field id="seed" label="Seed" mark={<ReloadMark due={seedIsDue.value} />} problem={problem}>
      <div class="row seed">
        <Button label="Random seed" icon="dice" iconOnly look="quiet" onClick={roll} />
        <Entry
          id="seed"
          text={nextBuild.value.seed ?? seed}
          onCommit={chooseSeed}
          onProblem={setProblem}
        />
      </div>
    </Field>
  );
}

function DeviceField({ state }: { state: State }): JSX.Element {
  const has = (device: Device): boolean => state.devices.includes(device);
  // A device of another kind than a GPU is worth offering only where there is no GPU.
  const other = state.device === "opencl" || (has("opencl") && !has("gpu"));
  const offered: Device[] = other ? ["cpu", "gpu", "opencl"] : ["cpu", "gpu"];
  return (
    <Field label="Device" mark={<ReloadMark due={deviceIsDue.value} />}>
      <Segmented
        label="Device"
        value={nextBuild.value.device ?? state.device}
        options={offered.map((value) => ({
          value,
          label: DEVICE_NAMES[value],
          disabled: !has(value),
          hint: has(value) ? undefined : "None was found on the machine that runs Populace",
        }))}
        onChange={(device) => (nextBuild.value = { ...nextBuild.value, device })}
      />
    </Field>
  );
}

export function ModelSection({ state }: { state: State }): JSX.Element {
  const models = hello.value?.models ?? [];
  const chosen = state.opened ? models.length : models.findIndex(({ name }) => name === state.name);
  const opened = state.opened ? [`A run of ${state.opened.study}`] : [];
  return (
    <Section title="Model">
      <Select
        label="Model"
        value={chosen}
        choices={[...models.map(({ name, title, own }) => (own ? name : title)), ...opened]}
        hints={models.map(({ description }) => description)}
        onChange={(index) => build({ model: models[index]?.name })}
      />
      <p class="muted">{(state.model ?? models[chosen])?.description}</p>
      <SeedField seed={state.seed} />
      <DeviceField state={state} />
      <div class="row even">
        <Button label="Build" icon="rebuild" shortcut="Shift+B" onClick={() => build()} />
        <Button label="Build with defaults" onClick={() => build({ defaults: true })} />
      </div>
    </Section>
  );
}

export function LayoutSection({ pacing }: { pacing: Pacing }): JSX.Element {
  const pace = (change: Partial<Pacing>): void => command({ type: "pace", ...change });
  return (
    <Section title="Network layout">
      <CheckField label="Layout" value={pacing.layout} onChange={(layout) => pace({ layout })} />
      <CheckField
        label="Layout while paused"
        value={pacing.layoutWhilePaused}
        onChange={(layoutWhilePaused) => pace({ layoutWhilePaused })}
      />
      <NumberField
        label="Layout budget"
        unit="ms"
        value={pacing.layoutBudgetMs}
        range={{ min: 0.1, max: 1000, step: 0.1 }}
        onChange={(layoutBudgetMs) => pace({ layoutBudgetMs })}
      />
    </Section>
  );
}
