import type { JSX } from "preact";
import { Icon } from "../ui/Icon";

/** Marks a setting that takes effect at the next build, and says if an edit is waiting for one. */
export function ReloadMark({ due }: { due: boolean }): JSX.Element {
  const meaning = due ? "Waiting for a rebuild" : "Takes effect at the next build";
  return (
    <span class={due ? "mark due" : "mark"} role="img" aria-label={meaning} title={meaning}>
      <Icon name="rebuild" />
    </span>
  );
}
