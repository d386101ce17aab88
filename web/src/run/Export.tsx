import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { chartPanels } from "../charts/panels";
import type { Log, Model } from "../protocol";
import { Button } from "../ui/Button";
import { CommandLine } from "../ui/CommandLine";
import { Dialog } from "../ui/containers";
import { type Column, DataTable } from "../ui/DataTable";
import { formatNumber } from "../ui/format";
import { Icon } from "../ui/Icon";
import { savePicture } from "../ui/picture";
import { useShortcuts } from "../ui/shortcuts";
import { themeValue } from "../ui/theme";
import { BACKGROUND } from "../view/colors";
import { keysOf, titleOf } from "../view/Legend";
import { command } from "./commands";
import { drawView } from "./Stage";
import { drawable, frame, log, playing, replay, state, status } from "./store";

const MOST_EDITS_LISTED = 500;

function saveView(id: string): void {
  const canvas = drawView();
  if (!canvas || !frame.value) return;
  const { tick, layers } = frame.value;
  const keys = layers.flatMap((layer) => [{ name: titleOf(layer) }, ...keysOf(layer.palette)]);
  const captions = [{ name: `Tick ${tick}` }, ...keys.filter(({ name }) => name)];
  savePicture(`${id}-tick-${tick}.png`, [{ canvas, captions }], BACKGROUND, "#c4cad4");
}

function saveCharts(id: string): void {
  savePicture(`${id}-charts.png`, chartPanels(), themeValue("panel"), themeValue("text"));
}

function ReplayCommand(): JSX.Element {
  const refresh = (): void => command({ type: "replay" });
  useEffect(() => {
    if (playing.value) refresh();
  }, []);
  if (!replay.value) return <p class="muted">There is no command yet.</p>;
  const { tick, hash, command: line } = replay.value;
  return (
    <CommandLine line={line} testId="replay">
      <p class="grow muted">
        It ends at tick {formatNumber(tick)}
        {hash && (
          <>
            {" "}
            with state hash <code data-testid="replay-hash">{hash}</code>
          </>
        )}
      </p>
      {playing.value && <Button label="Update" onClick={refresh} />}
    </CommandLine>
  );
}

function Edits({ model }: { model: Model }): JSX.Element | null {
  const entries = log.value?.entries ?? [];
  if (entries.length === 0) return null;
  type Entry = Log["entries"][number];
  const labelOf = ({ id, value }: Entry): string =>
    (value === null ? model.actions : model.params).find((named) => named.id === id)?.label ?? id;
  const columns: Column<Entry>[] = [
    {
      title: "Tick",
      numeric: true,
      order: ({ tick }) => tick,
      cell: ({ tick }) => formatNumber(tick),
    },
    { title: "Parameter or action", order: labelOf, cell: labelOf },
    { title: "Value", order: ({ value }) => value ?? "", cell: ({ value }) => value },
  ];
  return (
    <>
      <h3>
        Edits and actions{entries.length > MOST_EDITS_LISTED && `, the last ${MOST_EDITS_LISTED}`}
      </h3>
      <DataTable
        label="Edits and actions"
        columns={columns}
        rows={entries.slice(-MOST_EDITS_LISTED)}
      />
    </>
  );
}

function Files({ model }: { model: Model }): JSX.Element {
  const id = model.model;
  return (
    <div class="row even">
      <a class="button" href="series.csv" download={`${id}-series.csv`}>
        <Icon name="download" />
        Series as CSV
      </a>
      <Button
        label="View as PNG"
        icon="download"
        disabled={!drawable.value}
        onClick={() => saveView(id)}
      />
      <Button
        label="Charts as PNG"
        icon="download"
        disabled={model.stats.length === 0}
        onClick={() => saveCharts(id)}
      />
    </div>
  );
}

export function ExportButton(): JSX.Element {
  const [open, setOpen] = useState(false);
  const model = status.value && state.value?.model;
  const show = (): void => setOpen(Boolean(model));
  useShortcuts([{ keys: ["E"], does: "Export", run: show }]);
  return (
    <div class="export">
      <Button label="Export" icon="download" shortcut="E" disabled={!model} onClick={show} />
      {open && model && (
        <Dialog title="Export" onClose={() => setOpen(false)}>
          <Files model={model} />
          <h3>The command that replays this run</h3>
          <ReplayCommand />
          <Edits model={model} />
        </Dialog>
      )}
    </div>
  );
}
