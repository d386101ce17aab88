// Opening a study's run in the viewer.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { goTo } from "../pages";
import { nextBuild } from "../run/commands";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/containers";
import { request } from "./answers";

/** A model's file that the user has not agreed to yet, and what agreeing does. */
const doubt = signal<{ file: string; agree: () => Promise<void> } | null>(null);

export async function openRun(
  study: number,
  point: string,
  replicate: number,
  trust?: string,
): Promise<void> {
  doubt.value = null;
  const answer = await request("study.open", { study, point, replicate, trust });
  const file = answer?.compiles;
  if (file) doubt.value = { file, agree: () => openRun(study, point, replicate, file) };
  else if (answer) {
    nextBuild.value = {};
    goTo("run");
  }
}

export function TrustDialog(): JSX.Element | null {
  if (!doubt.value) return null;
  const { file, agree } = doubt.value;
  const close = (): void => void (doubt.value = null);
  return (
    <Dialog title="Run this study's model?" onClose={close}>
      <p>To show the run, Populace must compile and run the file that the study names:</p>
      <pre class="code">{file}</pre>
      <p>
        A model is a program, and can do whatever you can. Go on only if you trust whoever made this
        study.
      </p>
      <div class="row end">
        <Button label="Cancel" onClick={close} />
        <Button label="Compile and run" look="primary" onClick={() => void agree()} />
      </div>
    </Dialog>
  );
}
