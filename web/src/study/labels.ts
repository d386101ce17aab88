import { formatNumber, formatRounded } from "../ui/format";
import type { Factor, Part, Point, ResponseCell } from "./protocol";

/** A drawn level has nine digits, which nobody reads. */
export function levelLabel(level: string): string {
  return /^-?\d*\.\d{6,}(e[-+]?\d+)?$/.test(level) ? formatNumber(Number(level)) : level;
}

export function partLabel(part: Part | undefined): string {
  if (part?.level != null) return levelLabel(part.level);
  return `${formatRounded(part?.low ?? NaN)} to ${formatRounded(part?.high ?? NaN)}`;
}

/** For an axis, which has less room. */
export function partMark({ level, middle }: Part): string {
  return level === null ? formatRounded(middle ?? NaN) : levelLabel(level);
}

export function pointLabel(factors: readonly Factor[], { levels }: Point): string {
  const named = factors.map(({ name }, index) => `${name} = ${levelLabel(levels[index] ?? "")}`);
  return named.join(", ") || "The scenario";
}

export function runsLabel({ runs, values }: ResponseCell): string {
  return values === runs ? formatNumber(runs) : `${formatNumber(values)} of ${formatNumber(runs)}`;
}
