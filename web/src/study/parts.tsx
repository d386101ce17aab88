// What the views of a study have in common.
import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";
import { LinkNotices } from "../Shell";
import { Button } from "../ui/Button";
import { Notice } from "../ui/containers";
import { Select } from "../ui/fields";
import { formatNumber } from "../ui/format";
import type { IconName } from "../ui/Icon";
import type { Answered } from "./answers";
import { levelLabel } from "./labels";
import type { Factor, Held } from "./protocol";

interface FrameProps {
  title: string;
  note?: string;
  /** What is being shown, which may be on its way or have failed. */
  of?: Answered<unknown>;
  /** Sections of the side panel. */
  options?: ComponentChildren;
  /** Stands beside the title. */
  tools?: ComponentChildren;
  children?: ComponentChildren;
}

/** A view's two cells of the page's grid. */
export function ViewFrame({ title, note, of, options, tools, children }: FrameProps): JSX.Element {
  return (
    <>
      <aside class="view-options" aria-label="Options">
        {options}
      </aside>
      <section class="study-view" aria-label="View" aria-busy={of?.waiting}>
        <LinkNotices />
        {of?.error && !of.waiting && <Notice tone="danger" text={of.error} />}
        <header class="row">
          <div class="grow">
            <h2>{title}</h2>
            <p class="muted">{note}</p>
          </div>
          {tools}
        </header>
        <div class="view-body">{children}</div>
      </section>
    </>
  );
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="empty muted">{children}</p>;
}

interface PickProps {
  label: string;
  choices: readonly string[];
  value: number;
  onChange: (value: number) => void;
}

/** A drop-down below its label, since both may be long. */
export function Pick(props: PickProps): JSX.Element {
  const id = useId();
  return (
    <div class="pick">
      <label for={id}>{props.label}</label>
      <Select id={id} {...props} />
    </div>
  );
}

interface HeldProps {
  factors: readonly Factor[];
  held: Held;
  /** The factors that the view varies. */
  except?: readonly number[];
  /** What no level is called. */
  any: string;
  onChange: (held: Held) => void;
}

export function HeldFields({ factors, held, except, any, onChange }: HeldProps): JSX.Element {
  const hold = (factor: number, level: string | null): void =>
    onChange(factors.map((_, index) => (index === factor ? level : (held[index] ?? null))));
  return (
    <>
      {factors.map(
        ({ name, levels }, factor) =>
          !except?.includes(factor) &&
          levels.length > 1 && (
            <Pick
              key={factor}
              label={name}
              choices={[any, ...levels.map(levelLabel)]}
              value={levels.indexOf(held[factor] ?? "") + 1}
              onChange={(index) => hold(factor, levels[index - 1] ?? null)}
            />
          ),
      )}
    </>
  );
}

const PAGE_ROWS = 50;

interface PagerProps {
  page: number;
  shown: number;
  more: boolean;
  /** Where it is known. */
  total?: number;
  onChange: (page: number) => void;
}

export function Pager({ page, shown, more, total, onChange }: PagerProps): JSX.Element {
  const first = page * PAGE_ROWS;
  const turn = (label: string, icon: IconName, to: number): JSX.Element => (
    <Button
      label={label}
      icon={icon}
      iconOnly
      disabled={icon === "next" || icon === "last" ? !more : page === 0}
      onClick={() => onChange(to)}
    />
  );
  return (
    <nav class="row pager" aria-label="Pages of rows">
      <span class="muted" role="status" aria-label="Rows">
        {shown > 0 && `${formatNumber(first + 1)}–${formatNumber(first + shown)}`}
        {shown > 0 && total !== undefined && ` of ${formatNumber(Math.max(total, first + shown))}`}
      </span>
      {turn("First page", "first", 0)}
      {turn("Previous page", "previous", page - 1)}
      {turn("Next page", "next", page + 1)}
      {total !== undefined && turn("Last page", "last", Math.ceil(total / PAGE_ROWS) - 1)}
    </nav>
  );
}
