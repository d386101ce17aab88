/** The values that a number box or slider takes. Both ends are allowed. */
export interface Range {
  min: number;
  max: number;
  /** A slider's increment. It does not restrict what may be typed. */
  step?: number;
  integer?: boolean;
  /** The value is a fraction, and is shown and typed as a percentage. */
  percent?: boolean;
}

/** Why a text was refused. */
export interface Problem {
  problem: string;
}

function withoutNoise(value: number): number {
  return Number(value.toPrecision(15));
}

/** The shortest decimal that is the same single-precision float, as a model holds its reals. */
function shortestSingle(value: number): number {
  for (let digits = 1; digits < 10; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === Math.fround(value)) return rounded;
  }
  return value;
}

/** For a number box: every digit that counts, and no grouping. */
export function numberText(value: number, range: Range): string {
  const exact = range.integer ? value : shortestSingle(value);
  return String(range.percent ? withoutNoise(exact * 100) : exact);
}

export function parseNumber(text: string, range: Range): number | Problem {
  const digits = range.percent ? text.replace(/%\s*$/, "").trim() : text.trim();
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(digits))
    return { problem: "Enter a number such as 2500 or 0.25, with no commas." };
  const typed = Number(digits);
  const value = range.percent ? withoutNoise(typed / 100) : typed;
  if (range.integer && !Number.isInteger(value)) return { problem: "Enter a whole number." };
  const [min, max] = [numberText(range.min, range), numberText(range.max, range)];
  if (typed < Number(min) || typed > Number(max))
    return { problem: `Enter a value from ${min} to ${max}.` };
  return value;
}

/** A model that declares a step asks for it, so it may have more of them. */
const MOST_EVEN_STOPS = { declared: 1000, chosen: 400 };
const MANTISSAS = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8];

function evenStops({ min, max }: Range, step: number): number[] {
  const first = Math.ceil(min / step);
  const count = Math.floor(max / step) - first + 1;
  return Array.from({ length: count }, (_, index) => withoutNoise((first + index) * step));
}

function logarithmicStops({ min, max, integer }: Range, least: number): number[] {
  const stops = [0];
  for (let power = Math.floor(Math.log10(least)); 10 ** power <= Math.max(max, -min); power++)
    for (const mantissa of MANTISSAS) {
      const stop = Number(`${mantissa}e${power}`);
      if (!integer || Number.isInteger(stop)) stops.push(stop, -stop);
    }
  return stops;
}

/** Where a slider can rest, in rising order: at even steps, or at round numbers in each decade if
 *  the range is too wide for that. */
export function sliderStops(range: Range): number[] {
  const { min, max } = range;
  if (min >= max) return [min];
  const hundredth = 10 ** Math.min(0, Math.round(Math.log10((max - min) / 100)));
  const step = range.step ? shortestSingle(range.step) : range.integer ? 1 : hundredth;
  const inner =
    (max - min) / step <= MOST_EVEN_STOPS[range.step ? "declared" : "chosen"]
      ? evenStops(range, step)
      : logarithmicStops(range, min > 0 ? min : Math.min(step, 0.01));
  const [low, high] = [min, max].map((end) => (range.integer ? end : shortestSingle(end))) as [
    number,
    number,
  ];
  return [low, ...inner.filter((stop) => stop > low && stop < high).sort((a, b) => a - b), high];
}

export function nearestStop(stops: readonly number[], value: number): number {
  const distances = stops.map((stop) => Math.abs(stop - value));
  return distances.indexOf(Math.min(...distances));
}
