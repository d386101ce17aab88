// The form for a new sweep. The server reads and checks what it says, as `populace sweep` would.
import { signal } from "@preact/signals";
import type { Model, Param } from "../protocol";
import { shownValue } from "../run/commands";
import type { SweepOptions } from "./protocol";

export const DESIGNS = [
  { id: "factorial", name: "Every combination", drawn: false },
  { id: "one-at-a-time", name: "One at a time", drawn: false },
  { id: "zip", name: "Levels in step", drawn: false },
  { id: "latin-hypercube", name: "Latin hypercube", drawn: true },
  { id: "random", name: "Random", drawn: true },
] as const;

export const REDUCTIONS = ["final", "mean", "min", "max", "sum", "peak_tick"] as const;

export interface SweepForm {
  model: string;
  /** Levels that the user has not typed follow the design and the present value. */
  factors: { id: string; levels?: string }[];
  design: number;
  samples: number;
  reps: number;
  steps: number;
  measures: string[];
  otherMeasures: string;
  keepSeries: boolean;
}

const draft = signal<SweepForm | null>(null);

export function scalarsOf(model: Model): Model["stats"] {
  return model.stats.filter(({ kind }) => kind === "scalar");
}

/** The model's file may have been saved with other statistics, and those that it lost have no box. */
function withoutLostMeasures(model: Model, form: SweepForm): SweepForm {
  const exists = (measure: string): boolean =>
    scalarsOf(model).some(({ id }) => measure.startsWith(`${id}.`));
  return { ...form, measures: form.measures.filter(exists) };
}

export function formFor(model: Model): SweepForm {
  if (draft.value?.model === model.model) return withoutLostMeasures(model, draft.value);
  return {
    model: model.model,
    factors: [],
    design: 0,
    samples: 100,
    reps: 10,
    steps: 100,
    measures: scalarsOf(model).flatMap(({ id }) => [`${id}.final`, `${id}.max`]),
    otherMeasures: "",
    keepSeries: true,
  };
}

export function changeForm(model: Model, changes: Partial<SweepForm>): void {
  draft.value = { ...formFor(model), ...changes };
}

/** From half the present value to twice it. */
function numberLevels({ id, kind, min, max }: Param, drawn: boolean): string {
  const value = Number(shownValue(id));
  const reach = value === 0 ? [0, kind === "int" ? 4 : 1] : [value / 2, 2 * value];
  const [low = 0, high = 0] = reach
    .sort((a, b) => a - b)
    .map((end) => (kind === "int" ? Math.round(end) : Number(end.toPrecision(3))))
    .map((end) => Math.min(max ?? Infinity, Math.max(min ?? -Infinity, end)));
  if (low === high) return String(low);
  return drawn || (kind === "int" && high - low < 5) ? `${low}:${high}` : `lin:${low}:${high}:5`;
}

export function levelsOf(model: Model, form: SweepForm, index: number): string {
  const { id, levels } = form.factors[index] ?? {};
  const param = model.params.find((param) => param.id === id);
  if (levels !== undefined) return levels;
  if (!param) return `never,${Math.floor(form.steps / 2)}`;
  if (param.kind === "bool" || param.kind === "choice") return "all";
  if (param.kind === "table") return [shownValue(param.id)].flat(2).join(" ");
  return numberLevels(param, DESIGNS[form.design]?.drawn ?? false);
}

export function optionsOf(model: Model, form: SweepForm): SweepOptions {
  const design = DESIGNS[form.factors.length > 0 ? form.design : 0] ?? DESIGNS[0];
  const options = form.factors.map(({ id }, index): [string, string] => [
    "vary",
    `${id}=${levelsOf(model, form, index)}`,
  ]);
  if (design !== DESIGNS[0]) options.push(["design", design.id]);
  if (design.drawn) options.push(["samples", String(form.samples)]);
  options.push(["reps", String(form.reps)], ["steps", String(form.steps)]);
  for (const measures of [form.measures.join(), form.otherMeasures.trim()])
    if (measures) options.push(["measure", measures]);
  if (!form.keepSeries) options.push(["keep-series", "none"]);
  return options;
}
