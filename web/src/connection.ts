// The WebSocket, which every page shares. It reconnects for as long as the tab is open.
import { signal } from "@preact/signals";
import type { Ack, Hello, Message, Question, Request } from "./protocol";

const RETRY_MS = 2000;
const TOO_MANY_PAGES = 1008;

export const link = signal<"opening" | "open" | "lost" | "full">("opening");
export const hello = signal<Hello | null>(null);
/** Why the last command was refused, or "". */
export const refusal = signal("");

type Listener = (message: Message | ArrayBuffer) => void;
const listeners: Listener[] = [];
let socket: WebSocket | undefined;

/** Add listeners before `connect`, since the server starts by sending all that has happened. */
export function listen(listener: Listener): void {
  listeners.push(listener);
}

/** Does nothing while the link is down, which the page says. */
export function send(command: Request): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(command));
}

const unanswered = new Map<number | null, (ack: Ack) => void>();
let lastRef = 0;

function settle(ack: Ack): void {
  const waiting = unanswered.get(ack.ref);
  unanswered.delete(ack.ref);
  if (waiting) waiting(ack);
  else if (ack.error) refusal.value = ack.error;
}

function giveUp(ref: number | null): void {
  settle({ type: "ack", ref, error: "Populace did not answer." });
}

/** Its refusal is for the caller to show. */
export function ask(question: Question & Record<string, unknown>): Promise<Ack> {
  const ref = ++lastRef;
  return new Promise((resolve) => {
    unanswered.set(ref, resolve);
    if (socket?.readyState === WebSocket.OPEN) send({ ...question, ref });
    else giveUp(ref);
  });
}

function receive({ data }: MessageEvent<string | ArrayBuffer>): void {
  if (typeof data !== "string") {
    for (const listener of listeners) listener(data);
    return;
  }
  const message = JSON.parse(data) as Message;
  if (message.type === "hello") [hello.value, link.value] = [message, "open"];
  if (message.type === "ack") settle(message);
  for (const listener of listeners) listener(message);
}

export function connect(): void {
  socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  socket.onmessage = receive;
  socket.onclose = ({ code }) => {
    link.value = code === TOO_MANY_PAGES ? "full" : "lost";
    for (const ref of unanswered.keys()) giveUp(ref);
    setTimeout(connect, RETRY_MS);
  };
}
