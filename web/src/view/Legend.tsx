import type { JSX } from "preact";
import type { Palette } from "../protocol";
import { Swatch } from "../ui/containers";
import { formatNumber } from "../ui/format";
import { cssColor } from "./colors";
import type { Layer } from "./frame";

export interface Key {
  name: string;
  color: string;
}

/** A ramp's keys are its two ends and its middle. */
export function keysOf({ colors, names, range }: Palette): Key[] {
  if (!range) return names.map((name, index) => ({ name, color: cssColor(colors[index]) }));
  return [0, 0.5, 1].map((share) => ({
    name: formatNumber(range[0] + share * (range[1] - range[0])),
    color: cssColor(colors[Math.round(share * (colors.length - 1))]),
  }));
}

/** Empty for a single colour, whose key is named after the layer. */
export function titleOf({ id, palette }: Layer): string {
  return palette.lane === null ? "" : `${id}.${palette.lane}`;
}

function remarkOn(layer: Layer): string {
  if (layer.kind === "edges" && layer.count > 0 && layer.count < layer.total)
    return `${formatNumber(layer.count)} of ${formatNumber(layer.total)} drawn`;
  return layer.kind === "agents" && layer.image ? "as density" : "";
}

function Ramp({ colors, range }: { colors: number[]; range: [number, number] }): JSX.Element {
  const stops = colors.filter((_, index) => index % 15 === 0).map(cssColor);
  return (
    <span>
      {formatNumber(range[0])}
      <span class="ramp" style={{ background: `linear-gradient(to right, ${stops.join()})` }} />
      {formatNumber(range[1])}
    </span>
  );
}

export function Legend({ layers }: { layers: readonly Layer[] }): JSX.Element {
  return (
    <ul class="legend" aria-label="Legend">
      {layers.map((layer) => (
        <li key={`${layer.kind} ${layer.id}`}>
          {titleOf(layer) && <b>{titleOf(layer)}</b>}
          {layer.palette.range ? (
            <Ramp colors={layer.palette.colors} range={layer.palette.range} />
          ) : (
            keysOf(layer.palette).map(({ name, color }, index) => (
              <span key={index}>
                <Swatch color={color} />
                {name}
              </span>
            ))
          )}
          {remarkOn(layer) && <i>{remarkOn(layer)}</i>}
        </li>
      ))}
    </ul>
  );
}
