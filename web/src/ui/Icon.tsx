import type { JSX } from "preact";

const PATHS = {
  play: "M4.5 2.5v11l9-5.5z",
  pause: "M5 3v10M11 3v10",
  step: "M3 3v10l7-5zM13 3v10",
  rebuild: "M2.5 8a5.5 5.5 0 1 0 1.9-4.2L2.5 5.6M2.5 2.2v3.4h3.4",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  close: "M4 4l8 8M12 4l-8 8",
  chevron: "M4.5 6.5L8 10l3.5-3.5",
  first: "M11.5 4.5L8 8l3.5 3.5M4.5 4.5v7",
  previous: "M9.5 4.5L6 8l3.5 3.5",
  next: "M6.5 4.5L10 8l-3.5 3.5",
  last: "M4.5 4.5L8 8l-3.5 3.5M11.5 4.5v7",
  download: "M8 2v8M4.5 6.5L8 10l3.5-3.5M2.5 11v2.5h11V11",
  copy: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  follow: "M8 3.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M8 1v4M8 11v4M1 8h4M11 8h4",
  dice: "M2.5 2.5h11v11h-11zM5.5 5.5h.01M8 8h.01M10.5 10.5h.01",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M10 3v10M12 4v8",
  keyboard: "M1.5 4h13v8.5h-13zM4.5 6.8h.01M8 6.8h.01M11.5 6.8h.01M5 9.8h6",
  alert: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5h.01",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
