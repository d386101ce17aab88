import type { Panel } from "../ui/picture";

/** The plots that the page shows, with their legends, for a picture. */
export function chartPanels(): Panel[] {
  return [...document.querySelectorAll("figure.chart")].flatMap((figure) => {
    const canvas = figure.querySelector("canvas");
    const keys = [...figure.querySelectorAll(".series[aria-pressed=true]")].map((key) => ({
      name: key.querySelector(".grow")?.textContent ?? "",
      color: key.querySelector<HTMLElement>(".swatch")?.style.background,
    }));
    const captions = keys.length > 0 ? keys : [{ name: figure.getAttribute("aria-label") ?? "" }];
    return canvas ? [{ canvas, captions }] : [];
  });
}
