import { type ComponentChildren, Fragment, type JSX } from "preact";
import { useId, useMemo, useState } from "preact/hooks";
import { NumberEntry } from "./Entry";
import { nearestStop, numberText, type Range, sliderStops } from "./numbers";

export interface FieldProps<Value> {
  label: string;
  /** Stands after the label. */
  mark?: ComponentChildren;
  value: Value;
  onChange: (value: Value) => void;
}

interface FrameProps extends Pick<FieldProps<unknown>, "label" | "mark"> {
  /** Of the control that the label names. */
  id?: string;
  problem?: string;
  children: ComponentChildren;
}

/** A label, a control at its right, any "wide" ones below, and what is wrong with them. */
export function Field({ id, label, mark, problem, children }: FrameProps): JSX.Element {
  return (
    <div class="field">
      <span>
        <label for={id}>{label}</label>
        {mark}
      </span>
      {children}
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
    </div>
  );
}

type NumberProps = FieldProps<number> & { range: Range; unit?: string };

function Slider({ label, value, range, onChange }: NumberProps): JSX.Element {
  const { min, max, step, integer } = range;
  const stops = useMemo(() => sliderStops(range), [min, max, step, integer]);
  const index = nearestStop(stops, value);
  return (
    <input
      type="range"
      class="wide"
      aria-label={label}
      aria-valuetext={numberText(value, range) + (range.percent ? "%" : "")}
      max={stops.length - 1}
      value={index}
      style={{ "--filled": `${(100 * index) / Math.max(1, stops.length - 1)}%` }}
      onInput={(event) => onChange(stops[event.currentTarget.valueAsNumber] ?? value)}
    />
  );
}

/** A number box over a slider. */
export function NumberField(props: NumberProps): JSX.Element {
  const { label, mark, ...entry } = props;
  const id = useId();
  const [problem, setProblem] = useState("");
  return (
    <Field id={id} label={label} mark={mark} problem={problem}>
      <NumberEntry id={id} {...entry} onProblem={setProblem} />
      <Slider {...props} />
    </Field>
  );
}

export function CheckField({ label, mark, value, onChange }: FieldProps<boolean>): JSX.Element {
  const id = useId();
  return (
    <Field id={id} label={label} mark={mark}>
      <input
        type="checkbox"
        id={id}
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    </Field>
  );
}

/** The value is an index into the choices. */
type ChoiceProps = FieldProps<number> & { choices: readonly string[]; hints?: readonly string[] };

export function Select(props: ChoiceProps & { id?: string }): JSX.Element {
  return (
    <select
      id={props.id}
      aria-label={props.id ? undefined : props.label}
      value={props.value}
      onChange={(event) => props.onChange(Number(event.currentTarget.value))}
    >
      {props.choices.map((choice, index) => (
        <option key={index} value={index} title={props.hints?.[index]}>
          {choice}
        </option>
      ))}
    </select>
  );
}

export function ChoiceField(props: ChoiceProps): JSX.Element {
  const id = useId();
  return (
    <Field id={id} label={props.label} mark={props.mark}>
      <Select id={id} {...props} />
    </Field>
  );
}

interface SegmentedProps<Value> extends FieldProps<Value> {
  options: readonly { value: Value; label: string; hint?: string; disabled?: boolean }[];
}

/** A few options side by side. */
export function Segmented<Value>(props: SegmentedProps<Value>): JSX.Element {
  const name = useId();
  return (
    <div class="segmented" role="radiogroup" aria-label={props.label}>
      {props.options.map(({ value, label, hint, disabled }) => (
        <label key={label} title={hint}>
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            disabled={disabled}
            onChange={() => props.onChange(value)}
          />
          {label}
        </label>
      ))}
    </div>
  );
}

/** Rows and columns count from 0, as they do in a model's code. */
export function MatrixField(props: FieldProps<number[][]> & { range: Range }): JSX.Element {
  const { label, value: rows } = props;
  const heads = rows[0] ?? [];
  const [problem, setProblem] = useState("");
  const change = (row: number, column: number, typed: number): void =>
    props.onChange(
      rows.map((cells, y) => cells.map((cell, x) => (y === row && x === column ? typed : cell))),
    );
  return (
    <Field label={label} mark={props.mark} problem={problem}>
      <div
        class="matrix wide"
        role="group"
        aria-label={label}
        style={{ "--columns": heads.length }}
      >
        <span />
        {heads.map((_, column) => (
          <span key={column} class="muted">
            {column}
          </span>
        ))}
        {rows.map((cells, row) => (
          <Fragment key={row}>
            <span class="muted">{row}</span>
            {cells.map((cell, column) => (
              <NumberEntry
                key={column}
                label={`${label}, row ${row}, column ${column}`}
                value={cell}
                range={props.range}
                onProblem={setProblem}
                onChange={(typed) => change(row, column, typed)}
              />
            ))}
          </Fragment>
        ))}
      </div>
    </Field>
  );
}
