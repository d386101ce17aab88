import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Dialog, Facts } from "./containers";

export interface Shortcut {
  /** Values of KeyboardEvent.key, but "Space", and letters as "A" or "Shift+A". */
  keys: readonly string[];
  does: string;
  run: (key: string) => void;
}

/** The shortcuts of each mounted component. */
const bound = signal<readonly { current: readonly Shortcut[] }[]>([]);

/** Whether the focused element has its own use for the key. */
function isTaken(target: EventTarget | null, key: string): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog, select, input[type=text]")) return true;
  if (key.startsWith("Arrow") || key === "Enter") return !target.matches("body, canvas");
  return key === "Space" && target.matches("button, summary, input:not([type=range])");
}

function nameOf({ key, shiftKey }: KeyboardEvent): string {
  if (/^[a-z]$/i.test(key)) return (shiftKey ? "Shift+" : "") + key.toUpperCase();
  return key === " " ? "Space" : key;
}

addEventListener("keydown", (event) => {
  const key = nameOf(event);
  if (event.ctrlKey || event.metaKey || event.altKey || isTaken(event.target, key)) return;
  const shortcut = bound.value.flatMap((list) => list.current).find((s) => s.keys.includes(key));
  if (!shortcut) return;
  event.preventDefault();
  shortcut.run(key);
});

/** Binds keys, and lists them in the help, while the component is mounted. */
export function useShortcuts(shortcuts: readonly Shortcut[]): void {
  const latest = useRef(shortcuts);
  latest.current = shortcuts;
  useLayoutEffect(() => {
    bound.value = [...bound.value, latest];
    return () => {
      bound.value = bound.value.filter((list) => list !== latest);
    };
  }, []);
}

const KEY_CAPS: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

export function ShortcutsDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const facts = bound.value
    .flatMap((list) => list.current)
    .sort((a, b) => a.does.localeCompare(b.does))
    .map(
      ({ keys, does }) =>
        [
          does,
          keys.map((key) => (
            <>
              {" "}
              <kbd>{KEY_CAPS[key] ?? key}</kbd>
            </>
          )),
        ] as const,
    );
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <Facts facts={facts} />
    </Dialog>
  );
}
