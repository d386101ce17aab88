import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { numberText, parseNumber, type Problem, type Range } from "./numbers";

interface Common {
  /** Either the id that a label points to, or a label for screen readers alone. */
  id?: string;
  label?: string;
  unit?: string;
  placeholder?: string;
  /** Gets why the text was refused, and "" once it no longer is. */
  onProblem: (problem: string) => void;
}

interface EntryProps extends Common {
  text: string;
  onCommit: (text: string) => Problem | undefined;
}

/** A text box that keeps what is being typed, whatever arrives meanwhile. Enter or leaving it
 *  commits, and Escape reverts. */
export function Entry(props: EntryProps): JSX.Element {
  const [draft, setDraft] = useState<string>();
  const [refused, setRefused] = useState(false);
  const settle = (refusal?: Problem): void => {
    if (!refusal) setDraft(undefined);
    setRefused(refusal !== undefined);
    props.onProblem(refusal?.problem ?? "");
  };
  const commit = (): void => {
    if (draft !== undefined) settle(props.onCommit(draft));
  };
  const { unit } = props;
  return (
    <span
      class={unit ? "entry with-unit" : "entry"}
      style={{ "--unit-width": `${(unit?.length ?? 0) + 0.5}ch` }}
    >
      <input
        type="text"
        id={props.id}
        aria-label={props.label}
        aria-invalid={refused}
        placeholder={props.placeholder}
        autocomplete="off"
        spellcheck={false}
        value={draft ?? props.text}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onBlur={commit}
        onKeyDown={({ key }) => {
          if (key === "Enter") commit();
          if (key === "Escape") settle();
        }}
      />
      {unit && <span class="unit">{unit}</span>}
    </span>
  );
}

interface NumberProps extends Common {
  value: number;
  range: Range;
  onChange: (value: number) => void;
}

export function NumberEntry({ value, range, onChange, ...common }: NumberProps): JSX.Element {
  const commit = (text: string): Problem | undefined => {
    const parsed = parseNumber(text, range);
    if (typeof parsed !== "number") return parsed;
    onChange(parsed);
    return undefined;
  };
  const unit = range.percent ? "%" : common.unit;
  return <Entry {...common} unit={unit} text={numberText(value, range)} onCommit={commit} />;
}
