import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ask, link } from "../connection";
import type { Model, State } from "../protocol";
import { state } from "../run/store";
import { LinkNotices, Shell } from "../Shell";
import { Button } from "../ui/Button";
import { CommandLine } from "../ui/CommandLine";
import { Facts, Notice, Section } from "../ui/containers";
import { formatBytes, formatDuration, formatNumber } from "../ui/format";
import { request } from "./answers";
import { Empty } from "./parts";
import type { Estimate } from "./protocol";
import { choose, showStudy, studies } from "./store";
import { SweepFields } from "./SweepFields";
import { formFor, optionsOf } from "./sweepForm";

/** An estimate takes trial runs, so it waits for the typing to end. */
const SETTLE_MS = 400;

function Cost({ estimate }: { estimate: Estimate }): JSX.Element {
  return (
    <>
      <Facts
        facts={[
          ["Points", formatNumber(estimate.points)],
          ["Runs", formatNumber(estimate.runs)],
          ["Runs at once", formatNumber(estimate.workers)],
          ["Time", formatDuration(estimate.seconds)],
          ["Memory", formatBytes(estimate.memoryBytes)],
          ["Disk", formatBytes(estimate.diskBytes)],
        ]}
      />
      {estimate.failure && (
        <Notice
          tone="warning"
          text={`A trial run failed, so this is a poor guess: ${estimate.failure}`}
        />
      )}
    </>
  );
}

function Launch({ model, state }: { model: Model; state: State }): JSX.Element {
  const options = optionsOf(model, formFor(model));
  const running = studies.value.some(({ progress }) => progress);
  const key = JSON.stringify([options, state.run, state.pending, studies.value.length, running]);
  const [got, setGot] = useState<{ key?: string; estimate?: Estimate; error?: string | null }>({});
  const [starting, setStarting] = useState(false);
  const ready = link.value === "open" && state.phase !== "building";
  useEffect(() => {
    if (!ready) return;
    let current = true;
    const pose = async (): Promise<void> => {
      const { error, answer } = await ask({ type: "study.estimate", options });
      if (current) setGot({ key, estimate: answer as Estimate | undefined, error });
    };
    const timer = setTimeout(() => void pose(), SETTLE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [key, ready]);
  const start = async (): Promise<void> => {
    setStarting(true);
    const started = await request("study.start", { options });
    setStarting(false);
    if (started) showStudy(started.study);
  };
  const { estimate, error } = got;
  const waiting = got.key !== key;
  return (
    <aside class="launch" aria-label="Estimate and start" aria-busy={waiting}>
      <Section title="Estimate">
        {!estimate && waiting && <p class="muted">Trying a few runs…</p>}
        {error && !waiting && <Notice tone="danger" text={error} />}
        {estimate && <Cost estimate={estimate} />}
        <Button
          label="Start the sweep"
          icon="play"
          look="primary"
          disabled={!estimate || waiting || starting || !ready}
          onClick={() => void start()}
        />
      </Section>
      {estimate?.command && (
        <Section title="The same from the command line">
          <CommandLine line={estimate.command} testId="sweep-command" />
        </Section>
      )}
    </aside>
  );
}

/** Sets up a sweep of the model that the run page has. */
export function SweepPage(): JSX.Element {
  const model = state.value?.model;
  useEffect(() => {
    document.title = "New sweep – Populace";
  }, []);
  const toolbar = studies.value.length > 0 && (
    <Button label="Back to the study" icon="previous" onClick={() => choose({ planning: false })} />
  );
  return (
    <Shell toolbar={toolbar} status={state.value && <span>Seed {state.value.seed}</span>}>
      <main class="sweep">
        <LinkNotices />
        {model && state.value ? (
          <div class="sheet">
            <header>
              <h2>A sweep of {model.title}</h2>
              <p class="muted">
                Whatever does not vary, and the seed, are as on the <a href="#run">Run page</a>. The
                results go into a new folder.
              </p>
            </header>
            <div class="form">
              <SweepFields model={model} form={formFor(model)} />
            </div>
            <Launch model={model} state={state.value} />
          </div>
        ) : (
          <Empty>
            A sweep needs a model that has loaded on the <a href="#run">Run page</a>.
          </Empty>
        )}
      </main>
    </Shell>
  );
}
