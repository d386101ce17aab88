import type uPlot from "uplot";

/** Draws values as dots with bars for their intervals, side by side so that none hides another.
 *  `high` is the series of the upper ends; the lower ends and the values follow it. */
export function whiskers(intervals: readonly { high: number; color: string }[]): uPlot.Plugin {
  const draw = (plot: uPlot): void => {
    const { ctx: pen, data, bbox } = plot;
    const cap = 4 * devicePixelRatio;
    const gap = Math.min(4 * cap, (0.7 * bbox.width) / data[0].length / intervals.length);
    pen.save();
    pen.beginPath();
    pen.rect(bbox.left, bbox.top, bbox.width, bbox.height);
    pen.clip();
    pen.lineWidth = 1.5 * devicePixelRatio;
    intervals.forEach(({ high, color }, line) => {
      pen.strokeStyle = pen.fillStyle = color;
      data[0].forEach((place, index) => {
        const x = plot.valToPos(place, "x", true) + gap * (line - (intervals.length - 1) / 2);
        // A canvas passes over NaN, and so over what is missing.
        const y = (series: number): number =>
          plot.valToPos(data[series]?.[index] ?? NaN, "y", true);
        pen.beginPath();
        pen.moveTo(x, y(high));
        pen.lineTo(x, y(high + 1));
        for (const end of [y(high), y(high + 1)]) {
          pen.moveTo(x - cap, end);
          pen.lineTo(x + cap, end);
        }
        pen.stroke();
        pen.beginPath();
        pen.arc(x, y(high + 2), cap, 0, 2 * Math.PI);
        pen.fill();
      });
    });
    pen.restore();
  };
  return { hooks: { draw } };
}
