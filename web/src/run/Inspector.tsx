import type { JSX } from "preact";
import { Button } from "../ui/Button";
import { Facts } from "../ui/containers";
import { frame } from "./store";
import { following, select, selectedPoint, toggleFollowing } from "./viewport";

/** The lanes of the selected agent or cell. */
export function Inspector(): JSX.Element | null {
  const selection = frame.value?.selection;
  if (!selection) return null;
  const { kind, layer, id, alive, lanes } = selection;
  return (
    <section class="inspector stack" aria-label="Inspector">
      <div class="row">
        <h2 class="grow">
          {layer} {kind === "cell" ? `(${id ?? ""})` : id}
        </h2>
        {kind === "agent" && alive && (
          <Button
            label="Follow"
            icon="follow"
            shortcut="F"
            pressed={following.value}
            disabled={!selectedPoint.value}
            onClick={toggleFollowing}
          />
        )}
        <Button
          label="Clear the selection"
          icon="close"
          iconOnly
          look="quiet"
          onClick={() => select()}
        />
      </div>
      {alive ? (
        <Facts facts={lanes.map((lane) => [lane.id, lane.value || "–"])} />
      ) : (
        <p class="muted">{id === null ? "No living agent has that id." : "This agent has gone."}</p>
      )}
    </section>
  );
}
