import type { JSX } from "preact";
import { Button } from "../ui/Button";
import { CommandLine } from "../ui/CommandLine";
import { type Fact, Facts, Section } from "../ui/containers";
import { Select } from "../ui/fields";
import { formatDuration, formatNumber } from "../ui/format";
import { request } from "./answers";
import type { Outline, StudyEntry } from "./protocol";
import { showRuns, showStudy, studies } from "./store";

interface Props {
  study: number;
  entry: StudyEntry;
  outline?: Outline;
}

const STAGES = {
  starting: "Starting",
  listing: "Listing the runs",
  running: "Running",
  writing: "Writing the tables",
};

export function stageOf({ progress, given }: StudyEntry, outline?: Outline): string {
  if (progress) return STAGES[progress.stage];
  if (outline?.finished) return "Finished";
  if (!given) return "Stopped";
  return !outline ? "Reading" : outline.secondsLeft === null ? "Unfinished" : "Being written";
}

function Progress({ study, entry, outline }: Props): JSX.Element {
  const { progress } = entry;
  const done = Math.max(progress?.done ?? 0, outline?.done ?? 0);
  const total = progress?.total ?? outline?.total ?? 0;
  const left = progress ? progress.secondsLeft : entry.given ? outline?.secondsLeft : null;
  return (
    <>
      <progress aria-label="Runs done" max={Math.max(1, total)} value={done} />
      <div class="row">
        <p class="grow" data-testid="progress">
          {formatNumber(done)} of {outline?.isSearch && "at most "}
          {formatNumber(total)} runs
          {left != null && <span class="muted left">About {formatDuration(left)} left</span>}
        </p>
        {!entry.given && (
          <Button
            label={progress ? "Stop" : "Resume"}
            icon={progress ? "pause" : "play"}
            look={progress ? undefined : "primary"}
            onClick={() => void request(progress ? "study.stop" : "study.resume", { study })}
          />
        )}
      </div>
    </>
  );
}

function factsOf(outline: Outline): Fact[] {
  const failed = (
    <button type="button" class="link" onClick={() => showRuns(undefined, true)}>
      {formatNumber(outline.failed)}
    </button>
  );
  return [
    ["Model", outline.model],
    ["Points", formatNumber(outline.points)],
    ["Replicates", formatNumber(outline.replicates)],
    ["Ticks", formatNumber(outline.steps)],
    ...(outline.finished ? [["Runs", formatNumber(outline.done)] as const] : []),
    ...(outline.failed > 0 ? [["Failed", failed] as const] : []),
  ];
}

export function StudySection(props: Props): JSX.Element {
  const { study, entry, outline } = props;
  const unfinished = outline ? !outline.finished : !entry.given;
  return (
    <Section title="Study">
      <Select
        label="Study"
        value={study}
        choices={studies.value.map(({ name }) => name)}
        onChange={showStudy}
      />
      {outline && <Facts facts={factsOf(outline)} />}
      {(unfinished || entry.progress) && <Progress {...props} />}
      {entry.problem && (
        <p class="problem" role="alert">
          {entry.problem}
        </p>
      )}
      {entry.command && (
        <details class="aside-note">
          <summary>Command line</summary>
          <div class="stack">
            <CommandLine line={entry.command} testId="sweep-command" />
          </div>
        </details>
      )}
    </Section>
  );
}
