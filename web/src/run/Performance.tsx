import type { JSX } from "preact";
import { Facts, Meter, Section } from "../ui/containers";
import { formatBytes, formatRounded, formatSeconds } from "../ui/format";
import { playing, status } from "./store";

export function Performance(): JSX.Element | null {
  if (!status.value) return null;
  const { ticksPerSecond, population, heapBytes, threads, deviceName, phases } = status.value;
  const longest = Math.max(0, ...phases.map(({ seconds }) => seconds));
  return (
    <Section title="Performance">
      <Facts
        facts={[
          ["Ticks a second", playing.value ? formatRounded(ticksPerSecond) : "–"],
          ["Population", BigInt(population).toLocaleString("en")],
          ["Memory", formatBytes(heapBytes)],
          deviceName ? ["Device", deviceName] : ["Threads", threads],
        ]}
      />
      {longest > 0 && (
        <table class="phases">
          <caption>Time per tick, by phase</caption>
          <tbody>
            {phases.map(({ name, seconds }) => (
              <tr key={name}>
                <th scope="row" title={name}>
                  {name}
                </th>
                <td>
                  <Meter share={seconds / longest} />
                </td>
                <td>{formatSeconds(seconds)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Section>
  );
}
