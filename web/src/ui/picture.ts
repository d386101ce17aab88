import { themeValue } from "./theme";

/** A canvas, and the words that go below it. */
export interface Panel {
  canvas: HTMLCanvasElement;
  captions: readonly { name: string; color?: string }[];
}

const [PADDING, LINE, SWATCH] = [12, 20, 15];

/** Draws the panels, each below the last, and returns their height in CSS pixels. */
function paint(pen: CanvasRenderingContext2D, panels: readonly Panel[], ink: string): number {
  const ratio = devicePixelRatio;
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.font = `12px ${themeValue("sans")}`;
  let y = 0;
  for (const { canvas, captions } of panels) {
    pen.drawImage(canvas, 0, y, canvas.width / ratio, canvas.height / ratio);
    y += canvas.height / ratio + LINE;
    let x = PADDING;
    for (const { name, color } of captions) {
      const indent = color ? SWATCH : 0;
      const width = indent + pen.measureText(name).width + PADDING;
      if (x > PADDING && x + width > pen.canvas.width / ratio) [x, y] = [PADDING, y + LINE];
      pen.fillStyle = color ?? "transparent";
      pen.fillRect(x, y - 9, 10, 10);
      pen.fillStyle = ink;
      pen.fillText(name, x + indent, y);
      x += width;
    }
    y += PADDING;
  }
  return y;
}

function download(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  // The browser may still be asking where to put it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Has the browser save the panels as one PNG file. */
export function savePicture(
  name: string,
  panels: readonly Panel[],
  paper: string,
  ink: string,
): void {
  const sheet = document.createElement("canvas");
  const pen = sheet.getContext("2d");
  if (!pen || panels.length === 0) return;
  sheet.width = Math.max(...panels.map(({ canvas }) => canvas.width));
  // The first pass measures, and setting the height wipes it.
  sheet.height = Math.ceil(paint(pen, panels, ink) * devicePixelRatio);
  pen.fillStyle = paper;
  pen.fillRect(0, 0, sheet.width, sheet.height);
  paint(pen, panels, ink);
  sheet.toBlob((png) => {
    if (png) download(name, png);
  });
}
