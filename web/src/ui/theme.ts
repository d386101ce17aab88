import { computed, effect, signal } from "@preact/signals";

export type Theme = "light" | "dark";

const STORAGE_KEY = "populace-theme";
const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(darkSystem.matches);
darkSystem.addEventListener("change", () => (systemIsDark.value = darkSystem.matches));
const chosen = signal(localStorage.getItem(STORAGE_KEY));

/** The system's theme, until the user chooses one. */
export const theme = computed<Theme>(() =>
  (chosen.value ? chosen.value === "dark" : systemIsDark.value) ? "dark" : "light",
);

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

export function toggleTheme(): void {
  chosen.value = theme.value === "dark" ? "light" : "dark";
  localStorage.setItem(STORAGE_KEY, chosen.value);
}

/** A variable of styles/theme.css, for what is drawn on a canvas. */
export function themeValue(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
