import { MIN_SEATS } from "../game/view";
import { type LobbyInfo, type LobbySeat, Pace } from "../net/protocol";
import * as intents from "./intents";
import { type Intent, isPending, type Outcome, withoutKey } from "./outbox";
import { type Reason, reasonFor } from "./refusals";
import { hasRoom } from "./seats";
import type { State } from "./state";

/** What joining needs of the session. */
export interface Requester {
  state(): State;
  update(change: Partial<State>): void;
  request(intent: Intent): Promise<Outcome>;
  ask(intent: Intent): Promise<boolean>;
}

const SEATS_AGAINST_BOTS = 4;
/** Refusals that come from how a table stands. Its invitation says the same, and shows what can be done instead. */
export const SHOWN_BY_INVITE: Reason[] = ["game_running", "table_full", "locked", "removed_before", "no_such_table"];

/** Joining is every way to a table: a new one, a code, an invitation, the list of open tables, and a claim. */
export class Joining {
  constructor(private readonly session: Requester) {}

  async create(name: string, password?: string): Promise<boolean> {
    return (await this.enter(intents.create(name, password))) === "done";
  }

  playBots(name: string, password?: string): Promise<void> {
    return this.setUp(name, password, Array(SEATS_AGAINST_BOTS - 1).fill(intents.addBot()));
  }

  /** The fewest and easiest opponents, at a pace that leaves time to read. */
  playFirstGame(name: string, password?: string): Promise<void> {
    const options = intents.setOptions({ firstGame: true, pace: Pace.RELAXED });
    return this.setUp(name, password, [options, ...Array(MIN_SEATS - 1).fill(intents.addBot("beginner"))]);
  }

  async join(code: string, name: string): Promise<void> {
    const outcome = await this.enter(intents.join(code, name));
    if (!SHOWN_BY_INVITE.some((reason) => reason === outcome)) return;
    if (this.session.state().invite) await this.checkInvite();
    // A code that was mistyped stays in its field.
    else if (outcome !== "no_such_table") this.session.update({ invite: { code } });
  }

  async watch(code: string): Promise<void> {
    await this.enter(intents.watch(code));
  }

  /** The list may be far from the form, so a refusal comes as a toast. */
  async joinOpenTable(code: string, name: string): Promise<void> {
    this.session.update({ alert: undefined, obstacle: undefined });
    if (!(await this.session.ask(intents.join(code, name)))) await this.listTables();
  }

  /** Nobody has asked for the list, so nobody is told if it does not come. */
  async listTables(): Promise<void> {
    await this.session.request(intents.listTables);
  }

  /** Looks at the table of the invitation. Resolves to what it saw. */
  async checkInvite(): Promise<LobbyInfo | undefined> {
    const code = this.session.state().invite?.code;
    if (code === undefined) return undefined;
    const outcome = await this.session.request(intents.peek(code));
    const { invite } = this.session.state();
    if (invite?.code !== code) return undefined;
    if (outcome === "done") return invite.table;
    const problem = reasonFor(outcome);
    this.session.update({ invite: { code, problem, table: problem === "no_such_table" ? undefined : invite.table } });
    return undefined;
  }

  /** Leaving a game cannot be undone, so the invitation is checked once more first. */
  async leaveForInvite(): Promise<void> {
    const table = await this.checkInvite();
    if (table && hasRoom(table)) await this.session.ask(intents.leave);
  }

  /** Takes a watcher to the table's invitation, to sit down or to claim a seat. */
  async stopWatching(): Promise<void> {
    const code = this.session.state().lobby?.code;
    if (code && (await this.session.ask(intents.leave))) this.session.update({ invite: { code } });
  }

  async claim(code: string, seat: LobbySeat): Promise<void> {
    const intent = intents.claim(code, seat.id);
    if (isPending(this.session.state().pending, intent)) return;
    this.session.update({ claiming: seat });
    const outcome = await this.enter(intent);
    this.session.update({ claiming: undefined, ...(outcome === "claim_withdrawn" && { obstacle: undefined }) });
  }

  /** Creates a table, takes the steps and starts the game. After a refusal the player is left in the lobby. */
  private async setUp(name: string, password: string | undefined, steps: Intent[]): Promise<void> {
    const { session } = this;
    if (session.state().preparing) return;
    session.update({ preparing: true });
    let going = await this.create(name, password);
    for (const step of [...steps, intents.start]) {
      if (going) going = await session.ask(withoutKey(step));
    }
    session.update({ preparing: false });
  }

  /** Sends a request for a place at a table. A refusal becomes the obstacle that the form shows. */
  private async enter(intent: Intent): Promise<"done" | "ignored" | Reason> {
    const { session } = this;
    if (isPending(session.state().pending, intent)) return "ignored";
    session.update({ alert: undefined, obstacle: undefined });
    const outcome = await session.request(intent);
    if (outcome === "ignored") return outcome;
    // A copy that was sent again on a new socket may be refused because the first has worked.
    const obstacle = session.state().lobby ? undefined : reasonFor(outcome, intent.message);
    session.update({ obstacle });
    return obstacle ?? "done";
  }
}
