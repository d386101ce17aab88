import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { link } from "../connection";
import { Shell } from "../Shell";
import { Button } from "../ui/Button";
import { Segmented } from "../ui/fields";
import { useShortcuts } from "../ui/shortcuts";
import { useAnswer } from "./answers";
import { TrustDialog } from "./opening";
import { Empty, ViewFrame } from "./parts";
import type { Outline, StudyEntry } from "./protocol";
import { MapView, ResponseView } from "./ResponseViews";
import { RunsView } from "./RunsView";
import { SearchView } from "./SearchView";
import { SeriesView } from "./SeriesView";
import { choices, choose, studies, type View, type ViewProps } from "./store";
import { stageOf, StudySection } from "./StudySection";
import { SweepPage } from "./SweepPage";

const LOOK_PERIOD_MS = 1000;

interface Offer {
  value: View;
  label: string;
  Show: (props: ViewProps) => JSX.Element;
  /** Why a study cannot have this view, or false. */
  lack: (outline: Outline) => string | false;
}

const VIEWS: readonly Offer[] = [
  {
    value: "series",
    label: "Series",
    Show: SeriesView,
    lack: ({ series }) => series.length === 0 && "The study kept no series",
  },
  {
    value: "response",
    label: "Response",
    Show: ResponseView,
    lack: ({ factors, measures }) =>
      (factors.length < 1 || measures.length < 1) && "It needs a factor and a measure",
  },
  {
    value: "map",
    label: "Heat map",
    Show: MapView,
    lack: ({ factors, measures }) =>
      (factors.length < 2 || measures.length < 1) && "It needs two factors and a measure",
  },
  {
    value: "search",
    label: "Search",
    Show: SearchView,
    lack: ({ isSearch }) => !isSearch && "The study is not a search",
  },
  { value: "runs", label: "Runs", Show: RunsView, lack: () => false },
];

/** Counts up while the tab is in sight. A finished study may yet be extended. */
function useLooks(): number {
  const [looks, setLooks] = useState(0);
  useEffect(() => {
    const look = (): void => setLooks((count) => count + Number(!document.hidden));
    const timer = setInterval(look, LOOK_PERIOD_MS);
    return () => clearInterval(timer);
  }, []);
  return looks;
}

function OneStudy({ study, entry }: { study: number; entry: StudyEntry }): JSX.Element {
  const asked = useAnswer(
    "study.outline",
    { study },
    `${useLooks()} ${entry.progress?.stage ?? ""}`,
  );
  const outline = asked.answer;
  const offered = VIEWS.filter(({ lack }) => outline && !lack(outline));
  const wanted = choices.value.view ?? (outline?.isSearch ? "search" : "series");
  const view = offered.find(({ value }) => value === wanted) ?? offered[0];
  const plan = (): void => choose({ planning: true });
  useShortcuts([
    ...VIEWS.map(({ value, label }, index) => ({
      keys: [String(index + 1)],
      does: `View: ${label}`,
      run: () => offered.some((offer) => offer.value === value) && choose({ view: value }),
    })),
    { keys: ["N"], does: "New sweep", run: plan },
  ]);
  useEffect(() => {
    document.title = `${entry.name} – Populace`;
  }, [entry.name]);

  const toolbar = (
    <>
      <Segmented
        label="View"
        value={view?.value}
        options={VIEWS.map(({ value, label, lack }) => {
          const reason = outline ? lack(outline) : "The study has not been read yet";
          return { value, label, disabled: reason !== false, hint: reason || undefined };
        })}
        onChange={(view) => choose({ view })}
      />
      <div class="export">
        <Button label="New sweep" icon="plus" shortcut="N" onClick={plan} />
      </div>
    </>
  );
  const busy = entry.progress ?? (entry.given ? outline?.secondsLeft : null) ?? null;
  const status = (
    <>
      <span class={`phase ${busy === null ? "" : "playing"}`} role="status" aria-label="Stage">
        {link.value === "open" ? stageOf(entry, outline) : "Disconnected"}
      </span>
      <span>{entry.folder}</span>
    </>
  );
  // Until its runs are listed, a new sweep's folder holds no study.
  const isNew = !entry.given && asked.error?.includes("holds no study");
  return (
    <Shell toolbar={toolbar} status={status}>
      <main class="study">
        <aside class="study-facts" aria-label="About the study">
          <StudySection study={study} entry={entry} outline={outline} />
        </aside>
        {outline && view ? (
          <view.Show
            study={study}
            outline={outline}
            version={[outline.done, outline.failed, outline.total, outline.finished].join()}
          />
        ) : (
          <ViewFrame title={entry.name} of={isNew ? undefined : asked}>
            {(isNew ?? true) && <Empty>{isNew ? "No runs are stored yet." : "Reading…"}</Empty>}
          </ViewFrame>
        )}
      </main>
      <TrustDialog />
    </Shell>
  );
}

/** Looks at a study, or sets up a sweep. */
export function StudyPage(): JSX.Element {
  const { study, planning } = choices.value;
  const entry = studies.value[study];
  return entry && !planning ? <OneStudy key={study} study={study} entry={entry} /> : <SweepPage />;
}
