import type { JSX } from "preact";
import { Facts } from "../ui/containers";
import { formatNumber } from "../ui/format";
import { seriesColor } from "./palette";

interface Props {
  label: string;
  x: number;
  y: number;
  /** The length that reaches the rim. */
  reach: number;
  /** Whether y grows downwards, so that the arrow can point as things move in a view. */
  yDown: boolean;
}

const RADIUS = 40;

export function VectorDial({ label, x, y, reach, yDown }: Props): JSX.Element {
  const magnitude = Math.hypot(x, y);
  const length = (RADIUS * magnitude) / Math.max(reach, magnitude);
  const degrees = (Math.atan2(yDown ? y : -y, x) * 180) / Math.PI;
  const color = seriesColor(0);
  return (
    <figure class="chart dial" aria-label={label}>
      <figcaption>{label}</figcaption>
      <svg viewBox="-42 -42 84 84" role="img" aria-label={`Direction of ${label}`}>
        <circle r={RADIUS} />
        <circle r={RADIUS / 2} />
        <path d={`M${-RADIUS} 0H${RADIUS}M0 ${-RADIUS}V${RADIUS}`} />
        {length > 0 && (
          <path
            class="arrow"
            transform={`rotate(${degrees})`}
            d={`M0 0H${length}m-5 -3.5l5 3.5l-5 3.5`}
            style={{ stroke: color }}
          />
        )}
      </svg>
      <Facts
        facts={[
          ["x", formatNumber(x)],
          ["y", formatNumber(y)],
          ["Magnitude", formatNumber(magnitude)],
        ]}
      />
    </figure>
  );
}
