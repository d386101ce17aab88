// Which page is shown. It is in the address, so that a reload and the Back button keep to it.
import { computed, signal } from "@preact/signals";

export type PageName = "run" | "study";

const hash = signal(location.hash);
addEventListener("hashchange", () => (hash.value = location.hash));

/** For an address that names none. Null until the server has said whether it has a study. */
export const firstPage = signal<PageName | null>(null);

export const page = computed<PageName | null>(() =>
  hash.value === "#study" ? "study" : hash.value === "#run" ? "run" : firstPage.value,
);

export function goTo(name: PageName): void {
  location.hash = name;
}
