import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Problem, State } from "../protocol";
import { LinkNotices } from "../Shell";
import { Button } from "../ui/Button";
import { Notice } from "../ui/containers";
import { build, deviceIsDue, isDue, seedIsDue } from "./commands";
import { OpenedNotice } from "./OpenedNotice";
import { state } from "./store";

const HEADLINES: Record<Problem["kind"], string> = {
  compile: "The model could not be loaded. Mend its file and save it.",
  study: "The study's run could not be opened.",
  build: "The run could not be built.",
  model: "The model stopped with an error.",
  crash: "The model crashed.",
  hang: "The model does not answer. Wait for it, or rebuild.",
};

function dueLabels({ model }: State): string[] {
  return [
    ...(seedIsDue.value ? ["Seed"] : []),
    ...(deviceIsDue.value ? ["Device"] : []),
    ...(model?.params ?? []).filter(({ id }) => isDue(id)).map(({ label }) => label),
  ];
}

function RunNotices({ state }: { state: State }): JSX.Element {
  const { problem, notice, run } = state;
  const [dismissed, setDismissed] = useState("");
  const due = dueLabels(state);
  const rebuild = <Button label="Rebuild" icon="rebuild" onClick={() => build()} />;
  const noticeKey = `${run} ${notice}`;
  return (
    <>
      {problem && (
        <Notice tone="danger" text={HEADLINES[problem.kind]} detail={problem.message}>
          {problem.kind !== "study" && rebuild}
        </Notice>
      )}
      {state.opened && <OpenedNotice opened={state.opened} />}
      {due.length > 0 && state.phase !== "building" && (
        <Notice tone="warning" text={`A rebuild is due, to apply: ${due.join(", ")}.`}>
          {!problem && rebuild}
        </Notice>
      )}
      {notice && dismissed !== noticeKey && (
        <Notice tone="info" text={notice.trim()}>
          <Button
            label="Dismiss"
            icon="close"
            iconOnly
            look="quiet"
            onClick={() => setDismissed(noticeKey)}
          />
        </Notice>
      )}
    </>
  );
}

export function Notices(): JSX.Element {
  return (
    <div class="notices">
      <LinkNotices />
      {state.value && <RunNotices state={state.value} />}
    </div>
  );
}
