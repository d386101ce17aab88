import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import type { Model } from "../protocol";
import { Button } from "../ui/Button";
import { Section } from "../ui/containers";
import { NumberEntry } from "../ui/Entry";
import { CheckField, ChoiceField, Field, Select } from "../ui/fields";
import { changeForm, DESIGNS, levelsOf, REDUCTIONS, scalarsOf, type SweepForm } from "./sweepForm";

interface Props {
  model: Model;
  form: SweepForm;
}

function Factors({ model, form }: Props): JSX.Element {
  const { factors } = form;
  const offered = [
    ...model.params.map(({ id, label, percent }) => ({
      id,
      label: percent ? `${label} (as a fraction)` : label,
    })),
    ...model.actions.map(({ id, label }) => ({ id: `action.${id}`, label: `Tick of: ${label}` })),
  ];
  const unused = offered.filter(({ id }) => !factors.some((factor) => factor.id === id));
  const isReal = ({ id }: { id: string }): boolean =>
    model.params.some(
      (param) => param.id === id && param.kind === "real" && param.apply === "live",
    );
  const next = unused.find(isReal) ?? unused[0];
  const put = (index: number, ...replacement: SweepForm["factors"]): void =>
    changeForm(model, {
      factors: [...factors.slice(0, index), ...replacement, ...factors.slice(index + 1)],
    });
  return (
    <Section title="What varies">
      {factors.map(({ id }, index) => {
        const own = offered.filter((offer) => offer.id === id || unused.includes(offer));
        return (
          <div key={index} class="factor">
            <Select
              label={`Factor ${index + 1}`}
              choices={own.map(({ label }) => label)}
              value={own.findIndex((offer) => offer.id === id)}
              onChange={(chosen) => put(index, { id: own[chosen]?.id ?? id })}
            />
            <input
              type="text"
              aria-label={`Levels of factor ${index + 1}`}
              autocomplete="off"
              spellcheck={false}
              value={levelsOf(model, form, index)}
              onInput={(event) => put(index, { id, levels: event.currentTarget.value })}
            />
            <Button
              label={`Remove factor ${index + 1}`}
              icon="close"
              iconOnly
              look="quiet"
              onClick={() => put(index)}
            />
          </div>
        );
      })}
      <div class="row">
        <Button
          label="Add a parameter or action"
          icon="plus"
          disabled={!next}
          onClick={() => next && put(factors.length, { id: next.id })}
        />
      </div>
      <p class="muted">
        Levels are a list, <code>1,2,5</code>; steps, <code>0:1:0.25</code>; so many,{" "}
        <code>lin:0:1:7</code> or <code>log:0.01:10:4</code>; a span to draw from, <code>0:1</code>;
        or <code>all</code>. An action takes ticks, and <code>never</code>.
      </p>
    </Section>
  );
}

type CountProps = Props & { label: string; of: "samples" | "reps" | "steps" };

function Count({ model, form, label, of }: CountProps): JSX.Element {
  const id = useId();
  const [problem, setProblem] = useState("");
  return (
    <Field id={id} label={label} problem={problem}>
      <NumberEntry
        id={id}
        value={form[of]}
        range={{ min: 1, max: 1e9, integer: true }}
        onChange={(count) => changeForm(model, { [of]: count })}
        onProblem={setProblem}
      />
    </Field>
  );
}

function Design(props: Props): JSX.Element {
  const { model, form } = props;
  return (
    <Section title="Runs">
      <ChoiceField
        label="Design"
        choices={DESIGNS.map(({ name }) => name)}
        value={form.design}
        onChange={(design) => changeForm(model, { design })}
      />
      {DESIGNS[form.design]?.drawn && <Count {...props} label="Points" of="samples" />}
      <Count {...props} label="Replicates" of="reps" />
      <Count {...props} label="Ticks" of="steps" />
      <CheckField
        label="Keep each run's series"
        value={form.keepSeries}
        onChange={(keepSeries) => changeForm(model, { keepSeries })}
      />
    </Section>
  );
}

function Measures({ model, form }: Props): JSX.Element {
  const id = useId();
  const box = (measure: string): JSX.Element => {
    const others = form.measures.filter((chosen) => chosen !== measure);
    return (
      <input
        type="checkbox"
        aria-label={measure}
        checked={others.length < form.measures.length}
        onChange={({ currentTarget }) =>
          changeForm(model, { measures: currentTarget.checked ? [...others, measure] : others })
        }
      />
    );
  };
  return (
    <Section title="Measures">
      <table class="measures">
        <thead>
          <tr>
            <td />
            {REDUCTIONS.map((reduction) => (
              <th key={reduction} scope="col">
                {reduction.replace("_", " ")}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {scalarsOf(model).map((stat) => (
            <tr key={stat.id}>
              <th scope="row">{stat.label}</th>
              {REDUCTIONS.map((reduction) => (
                <td key={reduction}>{box(`${stat.id}.${reduction}`)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <div class="pick">
        <label for={id}>Other measures</label>
        <input
          type="text"
          id={id}
          autocomplete="off"
          spellcheck={false}
          placeholder={`such as first(${scalarsOf(model)[0]?.id ?? "tick"} > 100)`}
          value={form.otherMeasures}
          onInput={(event) => changeForm(model, { otherMeasures: event.currentTarget.value })}
        />
      </div>
    </Section>
  );
}

export function SweepFields(props: Props): JSX.Element {
  return (
    <>
      <Factors {...props} />
      <Design {...props} />
      <Measures {...props} />
    </>
  );
}
