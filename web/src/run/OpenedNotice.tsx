import type { JSX } from "preact";
import type { State } from "../protocol";
import { Button } from "../ui/Button";
import { Notice } from "../ui/containers";
import { formatNumber } from "../ui/format";
import { command } from "./commands";
import { alive, replay, status } from "./store";

/** Says which run of a study this is, and at its end whether it came out the same. */
export function OpenedNotice({ opened }: { opened: NonNullable<State["opened"]> }): JSX.Element {
  const { tick, hash } = opened;
  const which = `Run ${opened.point}:${opened.replicate} of ${opened.study}`;
  if (hash === null)
    return <Notice tone="info" text={`${which} did not end well: ${opened.reason}`} />;
  const reached = replay.value?.tick === tick && status.value?.tick === tick && replay.value.hash;
  if (reached === hash)
    return <Notice tone="info" text={`${which} has the state hash that the study recorded.`} />;
  if (reached)
    return (
      <Notice
        tone="warning"
        text={`${which} had the state hash ${hash} here. After an edit, or with another seed or version of Populace, this is another run.`}
      />
    );
  return (
    <Notice tone="info" text={`${which}, which ended at tick ${formatNumber(tick)}.`}>
      <Button
        label="Run to its end"
        disabled={!alive.value || (status.value?.tick ?? 0) >= tick}
        onClick={() => command({ type: "play", until: tick })}
      />
    </Notice>
  );
}
