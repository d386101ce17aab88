import { channelsOf } from "../charts/palette";

/** Dark in either theme, as in the command line's pictures: models choose their colours for it. */
const BACKGROUND_RGBA = 0x11141aff;
export const BACKGROUND_CHANNELS = channelsOf(BACKGROUND_RGBA);

/** A model's colour, 0xRRGGBBAA, as it looks on the view's background. */
export function cssColor(rgba = 0): string {
  const alpha = (rgba & 255) / 255;
  const mixed = channelsOf(rgba).map(
    (channel, index) => alpha * channel + (1 - alpha) * (BACKGROUND_CHANNELS[index] ?? 0),
  );
  return `rgb(${mixed.join()})`;
}

export const BACKGROUND = cssColor(BACKGROUND_RGBA);
