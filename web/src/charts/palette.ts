import { theme } from "../ui/theme";

// Neighbours differ in lightness as well as in hue, for colour-blind readers.
const SERIES = {
  light: ["#1c62d4", "#e0751a", "#12917a", "#c23b7e", "#7a56c9", "#a08a0a", "#2b9fd1", "#6b7385"],
  dark: ["#68a4ff", "#ffa24d", "#3cc9a7", "#f47bb3", "#ad92f2", "#dcc74a", "#6fd3f5", "#a3abbd"],
};

export function seriesColor(index: number): string {
  const colors = SERIES[theme.value];
  return colors[index % colors.length] ?? "";
}

export function channelsOf(rgba: number): [red: number, green: number, blue: number] {
  return [rgba >>> 24, (rgba >>> 16) & 255, (rgba >>> 8) & 255];
}

/** A model's colour, 0xRRGGBBAA, made darker or lighter if a line of it would not show. */
export function legibleColor(rgba: number): string {
  const channels = channelsOf(rgba);
  const lightness = (0.21 * channels[0] + 0.72 * channels[1] + 0.07 * channels[2]) / 255;
  const adjust = (channel: number): number =>
    theme.value === "light"
      ? channel * Math.min(1, 0.58 / Math.max(lightness, 0.01))
      : channel + 255 * Math.max(0, 0.4 - lightness);
  const hex = (channel: number): string =>
    Math.min(255, Math.round(adjust(channel)))
      .toString(16)
      .padStart(2, "0");
  return `#${channels.map(hex).join("")}`;
}

/** Rises evenly in lightness, so that it reads in grey and in both themes. */
export const RAMP = ["#27195e", "#2f55a4", "#1f8fa3", "#4fc08a", "#c2e05f", "#fdf3a0"];

/** `share` is from 0 to 1. */
export function rampColor(share: number): string {
  const place = share * (RAMP.length - 1);
  const below = Math.min(RAMP.length - 2, Math.floor(place));
  const channel = (stop: number, at: number): number =>
    parseInt(RAMP[stop]?.slice(at, at + 2) ?? "", 16);
  const mixed = [1, 3, 5].map(
    (at) => channel(below, at) + (place - below) * (channel(below + 1, at) - channel(below, at)),
  );
  return `rgb(${mixed.map(Math.round).join()})`;
}
