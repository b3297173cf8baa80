import type { Incoming, Outgoing, Refusal } from "../net/protocol";

/** Something that the player wants of the server, other than a move. */
export interface Intent {
  /** While an intent is pending, another with its key is ignored, and so the control that asks for it must be off. */
  key?: string;
  message: Outgoing;
  answeredBy(message: Incoming): boolean;
  /** A second copy would do harm, so it is not sent again on a new socket. */
  once?: boolean;
}

export type Outcome = "done" | "ignored" | "tooMany" | "unanswered" | Refusal;

interface Entry {
  intent: Intent;
  sent: boolean;
  finish(outcome: Outcome): void;
}

const MAX_PENDING = 8;
const ANSWER_WITHIN_MS = 15_000;
/** A near server answers between the two clicks of a double click, so a key stays pending at least this long. */
export const DOUBLE_CLICK_MS = 400;

export const isPending = (keys: string[], { key }: Intent): boolean => key !== undefined && keys.includes(key);

/** For a request that does not come from a click, and so is never the echo of one. */
export const unguarded = (intent: Intent): Intent => ({ ...intent, key: undefined });

/** Outbox sends intents one at a time, since a refusal does not say what it refuses. */
export class Outbox {
  private queue: Entry[] = [];
  private keys: string[] = [];
  private open = false;

  constructor(
    private readonly send: (message: Outgoing) => void,
    private readonly pendingChanged: (keys: string[]) => void,
  ) {}

  ask(intent: Intent): Promise<Outcome> {
    if (isPending(this.keys, intent)) return Promise.resolve("ignored");
    if (this.queue.length >= MAX_PENDING) return Promise.resolve("tooMany");
    const outcome = new Promise<Outcome>((finish) => this.enqueue({ intent, sent: false, finish }));
    if (intent.key !== undefined) this.holdKey(intent.key, outcome);
    return outcome;
  }

  isEmpty(): boolean {
    return this.queue.length === 0;
  }

  /** Says whether the server can be asked. Reopening sends again what has had no answer. */
  setOpen(open: boolean): void {
    if (open === this.open) return;
    this.open = open;
    const [first] = this.queue;
    if (open && first?.sent && first.intent.once) this.settle(first, "unanswered");
    else this.sendFirst();
  }

  received(message: Incoming): void {
    const [first] = this.queue;
    if (first?.sent && first.intent.answeredBy(message)) this.settle(first, "done");
  }

  /** Hands a refusal to the intent that awaits an answer, if there is one. */
  refused(refusal: Refusal): boolean {
    const [first] = this.queue;
    if (!first?.sent) return false;
    this.settle(first, refusal);
    return true;
  }

  private enqueue(entry: Entry): void {
    setTimeout(() => this.settle(entry, "unanswered"), ANSWER_WITHIN_MS);
    if (this.queue.push(entry) === 1) this.sendFirst();
  }

  private settle(entry: Entry, outcome: Outcome): void {
    const wasFirst = this.queue[0] === entry;
    this.queue = this.queue.filter((other) => other !== entry);
    entry.finish(outcome);
    if (wasFirst) this.sendFirst();
  }

  private sendFirst(): void {
    const [first] = this.queue;
    if (!first || !this.open) return;
    first.sent = true;
    this.send(first.intent.message);
  }

  private holdKey(key: string, outcome: Promise<Outcome>): void {
    const clicksOver = new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK_MS));
    this.setKeys([...this.keys, key]);
    void Promise.all([outcome, clicksOver]).then(() => this.setKeys(this.keys.filter((other) => other !== key)));
  }

  private setKeys(keys: string[]): void {
    this.keys = keys;
    this.pendingChanged(keys);
  }
}
