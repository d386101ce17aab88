import type { JSX } from "preact";
import type { Model } from "../protocol";
import { Button } from "../ui/Button";
import { Section } from "../ui/containers";
import { ParamField } from "../ui/ParamField";
import { command, edit, isDue, shownValue } from "./commands";
import { ReloadMark } from "./ReloadMark";
import { alive } from "./store";

export function Parameters({ model }: { model: Model }): JSX.Element | null {
  if (model.params.length === 0) return null;
  return (
    <Section title="Parameters">
      {model.params.map((param) => (
        <ParamField
          key={param.id}
          param={param}
          mark={param.apply === "reload" && <ReloadMark due={isDue(param.id)} />}
          value={shownValue(param.id) ?? param.default}
          onChange={(value) => edit(param.id, value)}
        />
      ))}
    </Section>
  );
}

export function Actions({ model }: { model: Model }): JSX.Element | null {
  if (model.actions.length === 0) return null;
  return (
    <Section title="Actions">
      <div class="row even">
        {model.actions.map(({ id, label }) => (
          <Button
            key={id}
            label={label}
            disabled={!alive.value}
            onClick={() => command({ type: "act", id })}
          />
        ))}
      </div>
    </Section>
  );
}
