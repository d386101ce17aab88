import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { formatMarks } from "../ui/format";
import { useSize } from "../ui/size";
import { theme, themeValue } from "../ui/theme";

export type PlotOptions = Omit<uPlot.Options, "width" | "height">;

interface Props {
  label: string;
  /** Without it, the styles give the height. */
  height?: number;
  data: uPlot.AlignedData;
  /** Called anew when `shape` or the theme changes. */
  options: () => PlotOptions;
  shape: string;
  /** Gets the index of the point under the pointer, or null. */
  onHover: (index: number | null) => void;
}

const CHARACTER_WIDTH = 6.5;

export function axis(side: "x" | "y"): uPlot.Axis {
  return {
    stroke: themeValue("muted"),
    font: `11px ${themeValue("sans")}`,
    grid: { stroke: themeValue("line"), width: 1 },
    ticks: { show: false },
    gap: 5,
    space: side === "x" ? 56 : 22,
    values: (_, splits) => formatMarks(splits),
    // Before its first layout an axis has no labels.
    size: (_, labels: string[] | null) =>
      side === "x"
        ? 22
        : 10 + CHARACTER_WIDTH * Math.max(5, ...(labels ?? []).map((l) => l.length)),
  };
}

/** A uPlot chart that fills its container's width and follows the theme. A drag zooms, and a double
 *  click returns to all of the data. */
export function Plot({ label, height, data, options, shape, onHover }: Props): JSX.Element {
  const container = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const zoomed = useRef(false);
  const size = useSize(container);
  const { width } = size;
  const shownHeight = height ?? size.height;

  useLayoutEffect(() => {
    if (!container.current || width === 0) return;
    const made = new uPlot(
      {
        width,
        height: shownHeight,
        padding: [8, 18, 0, 0],
        legend: { show: false },
        cursor: { y: false, points: { size: 6 } },
        hooks: {
          setCursor: [({ cursor }) => onHover(cursor.idx ?? null)],
          setSelect: [() => (zoomed.current = true)],
        },
        ...options(),
      },
      data,
      container.current,
    );
    zoomed.current = false;
    made.over.addEventListener("dblclick", () => (zoomed.current = false));
    plot.current = made;
    return () => {
      plot.current = undefined;
      made.destroy();
    };
  }, [shape, theme.value, width, shownHeight]);

  useLayoutEffect(() => {
    // After a new build, a zoom may lie past the end of the data.
    if ((plot.current?.scales.x?.min ?? 0) >= (data[0][data[0].length - 1] ?? 0))
      zoomed.current = false;
    plot.current?.setData(data, !zoomed.current);
    if (zoomed.current) plot.current?.redraw();
  }, [data]);

  return <div ref={container} role="img" aria-label={label} style={{ height }} />;
}
