const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const significant = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

function isExtreme(value: number): boolean {
  return value !== 0 && (Math.abs(value) < 1e-3 || Math.abs(value) >= 1e15);
}

/** For reading: whole numbers in full, and others to four digits. */
export function formatNumber(value: number | null | undefined): string {
  if (value == null || Number.isNaN(value)) return "–";
  if (isExtreme(value)) return Number(value.toPrecision(4)).toExponential();
  return (Math.abs(value) >= 1000 ? grouped : significant).format(value);
}

export function formatRange(low: number | null | undefined, high: typeof low): string {
  return low == null || high == null ? "–" : `${formatNumber(low)} to ${formatNumber(high)}`;
}

/** The marks of an axis, all in one style, and with the digits that tell them apart. */
export function formatMarks(marks: readonly number[]): string[] {
  const largest = Math.max(...marks.map(Math.abs));
  const step = Math.abs((marks[1] ?? 0) - (marks[0] ?? 0)) || largest || 1;
  const format = new Intl.NumberFormat("en", {
    notation: isExtreme(largest) ? "scientific" : largest >= 1e4 ? "compact" : "standard",
    maximumSignificantDigits: Math.min(15, 2 + Math.ceil(Math.log10(Math.max(1, largest / step)))),
  });
  return marks.map((mark) => (mark === 0 ? "0" : format.format(mark)));
}

/** For a measurement, whose later digits are noise. */
export function formatRounded(value: number): string {
  return formatNumber(Number(value.toPrecision(3)));
}

function withUnit(value: number, base: number, units: readonly string[]): string {
  let power = 0;
  while (power < units.length - 1 && value >= base ** (power + 1)) power++;
  return `${formatRounded(value / base ** power)} ${units[power] ?? ""}`;
}

export function formatBytes(bytes: number): string {
  return withUnit(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
}

export function formatSeconds(seconds: number): string {
  return withUnit(seconds * 1e9, 1000, ["ns", "µs", "ms", "s"]);
}

/** For a guess at a wait. */
export function formatDuration(seconds: number): string {
  const units = [
    ["days", 86_400],
    ["h", 3600],
    ["min", 60],
  ] as const;
  const [unit, length] = units.find(([, length]) => seconds >= 2 * length) ?? ["s", 1];
  return `${formatNumber(Math.max(1, Math.round(seconds / length)))} ${unit}`;
}
