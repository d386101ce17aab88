import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";

export type Point = [x: number, y: number];

export class Picture {
  private constructor(
    readonly width: number,
    readonly height: number,
    private readonly rgba: Buffer,
  ) {}

  /** Has the browser decode a PNG file. */
  static async decode(page: Page, png: Buffer) {
    const { width, height, rgba } = await page.evaluate(async (base64) => {
      const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
      const image = await createImageBitmap(new Blob([bytes]));
      const { width, height } = image;
      const pen = new OffscreenCanvas(width, height).getContext("2d");
      pen?.drawImage(image, 0, 0);
      const reader = new FileReader();
      reader.readAsDataURL(new Blob([pen?.getImageData(0, 0, width, height).data ?? ""]));
      await new Promise((done) => (reader.onload = done));
      return { width, height, rgba: (reader.result as string).split(",")[1] ?? "" };
    }, png.toString("base64"));
    return new Picture(width, height, Buffer.from(rgba, "base64"));
  }

  /** An element as the user sees it. */
  static async of(element: Locator) {
    return Picture.decode(element.page(), await element.screenshot());
  }

  /** As "#rrggbb". */
  at([x, y]: Point) {
    const start = 4 * (Math.floor(y) * this.width + Math.floor(x));
    return `#${this.rgba.toString("hex", start, start + 3)}`;
  }

  /** The pixels whose channels are all within `slack` of a colour's. */
  find(color: string, slack = 0) {
    const wanted = Buffer.from(color.slice(1), "hex");
    const near = (pixel: number, channel: number) =>
      Math.abs(this.rgba.readUInt8(4 * pixel + channel) - wanted.readUInt8(channel)) <= slack;
    const found: Point[] = [];
    for (let pixel = 0; pixel < this.width * this.height; pixel++)
      if (near(pixel, 0) && near(pixel, 1) && near(pixel, 2))
        found.push([(pixel % this.width) + 0.5, Math.floor(pixel / this.width) + 0.5]);
    return found;
  }

  /** The middle of all that has a colour. */
  middleOf(color: string): Point {
    const found = this.find(color);
    assert.ok(found.length > 0, `nothing is ${color}`);
    const mean = (axis: 0 | 1) => found.reduce((sum, at) => sum + at[axis], 0) / found.length;
    return [mean(0), mean(1)];
  }

  /** Where a point of a world falls when all of it is in view, with y downwards. */
  place(world: Point, [x, y]: Point): Point {
    const margins = 28;
    const scale = Math.min((this.width - margins) / world[0], (this.height - margins) / world[1]);
    return [
      this.width / 2 + (x - world[0] / 2) * scale,
      this.height / 2 + (y - world[1] / 2) * scale,
    ];
  }
}

export function assertNear(actual: Point, expected: Point) {
  const away = Math.hypot(actual[0] - expected[0], actual[1] - expected[1]);
  assert.ok(away < 2, `${actual.join()} is not at ${expected.join()}`);
}
