import type { JSX } from "preact";
import type { Param, Value } from "../protocol";
import { CheckField, ChoiceField, type FieldProps, MatrixField, NumberField } from "./fields";

const GREATEST_FLOAT = 3.4028235e38;

type Props = Omit<FieldProps<Value>, "label"> & { param: Param };

/** The control that a parameter's declaration calls for. */
export function ParamField({ param, value, onChange, mark }: Props): JSX.Element {
  const common = { label: param.label, mark };
  const range = {
    min: param.min ?? -GREATEST_FLOAT,
    max: param.max ?? GREATEST_FLOAT,
    step: param.step ?? undefined,
    integer: param.kind === "int",
    percent: param.percent,
  };
  if (typeof value === "number")
    return <NumberField {...common} range={range} value={value} onChange={onChange} />;
  if (typeof value === "boolean")
    return <CheckField {...common} value={value} onChange={onChange} />;
  if (typeof value === "string") {
    const choices = param.choices ?? [];
    const choose = (index: number): void => onChange(choices[index] ?? value);
    return (
      <ChoiceField {...common} choices={choices} value={choices.indexOf(value)} onChange={choose} />
    );
  }
  return <MatrixField {...common} range={range} value={value} onChange={onChange} />;
}
