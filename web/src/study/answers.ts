import { useEffect, useRef, useState } from "preact/hooks";
import { ask, link, refusal } from "../connection";
import type { Questions } from "./protocol";

type Type = keyof Questions;

/** For a question that the user asked by a button. A refusal is shown, and gives undefined. */
export async function request<Asked extends Type>(
  type: Asked,
  fields: Questions[Asked][0],
): Promise<Questions[Asked][1] | undefined> {
  refusal.value = "";
  const { error, answer } = await ask({ type, ...fields });
  refusal.value = error ?? "";
  return answer as Questions[Asked][1] | undefined;
}

export interface Answered<Answer> {
  /** The last one, which stays while the next is on its way. */
  answer?: Answer;
  error?: string;
  /** Whether that is to an earlier question. */
  waiting: boolean;
}

/** A large study is read again less often, which leaves the cores to its runs. */
const REST_PER_READING = 3;

/** Asks whenever the fields change, and again when `version` does. One question is out at a time,
 *  so a quick hand or a growing study queues nothing up. */
export function useAnswer<Asked extends Type>(
  type: Asked,
  fields: Questions[Asked][0],
  version: unknown,
): Answered<Questions[Asked][1]> {
  type Answer = Questions[Asked][1];
  const key = JSON.stringify(fields);
  const [got, setGot] = useState<{ key?: string; answer?: Answer; error?: string }>({});
  const last = useRef({ key: "", version, out: false, restUntil: 0 });
  const connected = link.value === "open";
  useEffect(() => {
    const before = last.current;
    if (!connected && !before.out) before.key = "";
    if (!connected || before.out || (before.key === key && before.version === version)) return;
    const pose = async (): Promise<void> => {
      const start = performance.now();
      last.current = { key, version, out: true, restUntil: 0 };
      const { error, answer } = await ask({ type, ...fields });
      const end = performance.now();
      last.current = {
        key,
        version,
        out: false,
        restUntil: end + REST_PER_READING * (end - start),
      };
      setGot({ key, answer: answer as Answer | undefined, error: error ?? undefined });
    };
    const rest = before.key === key ? before.restUntil - performance.now() : 0;
    const timer = setTimeout(() => void pose(), rest);
    return () => clearTimeout(timer);
  }, [key, version, connected, got]);
  return { answer: got.answer, error: got.error, waiting: got.key !== key };
}
