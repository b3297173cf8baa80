import { once } from "node:events";
import { expect } from "@playwright/test";
import WebSocket from "ws";
import type { Server } from "./server";

export interface Game {
  seq: number;
  phase: string;
  round: number;
  cards: number;
  turn: number | null;
  you: number;
  trump: string | null;
  hand: string[];
  trick: { seat: number; card: string; as?: string }[];
  seats: { bid: number | null; tricks: number; score: number; picked?: boolean }[];
  legal_suits: string[];
  legal_bids: number[];
  legal_cards: string[];
  result?: string;
}

interface Message {
  type: string;
  token: string;
  code: string;
  seats: unknown[];
  request_id?: number | null;
}

const PLAYED_AS: Record<string, string> = { juggler: "red", cloud: "blue", shapeshifter: "wizard" };

const isAsked = (game: Game) => game.legal_suits.length + game.legal_bids.length + game.legal_cards.length > 0;

/** A scripted player on the JSON protocol. It sits at the other seats, and plays a seat up to where a test begins. */
export class Puppet {
  token = "";
  code = "";
  seats = 0;
  game: Game | undefined;
  /** The bid that it makes where that is legal. */
  bidOf = (game: Game): number => Math.round(game.cards / game.seats.length);
  private stopsAt: (game: Game) => boolean = () => true;
  private stopped = false;
  private requests = 0;
  private readonly answers = new Map<number, Message>();

  private constructor(private readonly socket: WebSocket) {
    socket.on("message", (data) => this.read(JSON.parse(String(data))));
  }

  static async connect(server: Server, token?: string): Promise<Puppet> {
    const socket = new WebSocket(server.socketUrl).on("error", () => {});
    const puppet = new Puppet(socket);
    await once(socket, "open");
    puppet.send("hello", { token });
    await until(() => puppet.token !== "" || socket.readyState !== WebSocket.OPEN);
    expect(puppet.token, "the server welcomes the puppet").not.toBe("");
    return puppet;
  }

  send(type: string, fields: object = {}): void {
    this.socket.send(JSON.stringify({ type, ...fields }));
  }

  /** Sends a request, and waits until it is done. */
  async request(type: string, fields: object = {}): Promise<void> {
    const id = ++this.requests;
    this.send(type, { ...fields, request_id: id });
    await until(() => this.answers.has(id));
    expect(this.answers.get(id)).toMatchObject({ type: "ack" });
  }

  async enter(name: string, code?: string): Promise<this> {
    this.send(code ? "join_lobby" : "create_lobby", { name, code });
    await until(() => this.code !== "");
    return this;
  }

  async addBots(count: number): Promise<void> {
    const seats = this.seats + count;
    for (let bot = 0; bot < count; bot++) this.send("add_bot");
    await until(() => this.seats === seats);
  }

  /** Makes every move that it is asked for, but for the first at which `stopsAt` holds. */
  play(stopsAt: (game: Game) => boolean = () => false): void {
    this.stopsAt = stopsAt;
    this.stopped = false;
    this.answer();
  }

  /** Plays up to a turn of its own at which `stopsAt` holds, with as many rematches as that takes if it is host. */
  async playTo(stopsAt: (game: Game) => boolean): Promise<Game> {
    this.play(stopsAt);
    await until(() => {
      if (this.game?.phase === "finished") this.send("start_game");
      return this.stopped;
    });
    return this.game as Game;
  }

  async playToTheEnd(): Promise<Game> {
    this.play();
    await until(() => this.game?.phase === "finished");
    this.play(() => true);
    return this.game as Game;
  }

  /** Makes the one move that it is asked for. */
  async move(): Promise<void> {
    await until(() => this.game !== undefined && isAsked(this.game));
    const seq = this.game?.seq;
    this.play((game) => game.seq !== seq);
    await until(() => this.game?.seq !== seq);
  }

  close(): void {
    this.socket.close();
  }

  private read(message: Message): void {
    if (message.request_id) this.answers.set(message.request_id, message);
    if (message.type === "welcome") this.token = message.token;
    if (message.type === "lobby_state") [this.code, this.seats] = [message.code, message.seats.length];
    if (message.type !== "game_state") return;
    this.game = message as unknown as Game;
    this.answer();
  }

  private answer(): void {
    const { game } = this;
    if (!game || !isAsked(game) || this.stopped) return;
    this.stopped = this.stopsAt(game);
    if (this.stopped) return;
    const { seq, legal_suits: suits, legal_bids: bids, legal_cards: cards } = game;
    const card = cards[seq % cards.length] ?? "";
    const wanted = this.bidOf(game);
    if (suits.length > 0) this.send("choose_trump", { seq, suit: suits[0] });
    else if (bids.length > 0) this.send("place_bid", { seq, bid: bids.includes(wanted) ? wanted : bids[0] });
    else if (game.phase === "passing") this.send("pass_card", { seq, card });
    else this.send("play_card", { seq, card, as: PLAYED_AS[card] });
  }
}

const until = (holds: () => boolean) => expect.poll(holds, { intervals: [20], timeout: 120_000 }).toBe(true);

export const bidding = (game: Game): boolean => game.legal_bids.length > 0;
export const midTrick = (game: Game): boolean => game.legal_cards.length > 0 && game.trick.length > 0;

interface Setting {
  /** The first is host. */
  people: string[];
  bots?: number;
  options?: object;
}

/** A lobby of puppets and bots. */
export async function gather(server: Server, { people, bots = 0, options = {} }: Setting) {
  const [first = "", ...rest] = people;
  const host = await (await Puppet.connect(server)).enter(first);
  const others: Puppet[] = [];
  for (const name of rest) others.push(await (await Puppet.connect(server)).enter(name, host.code));
  await host.request("set_options", options);
  await until(() => host.seats === people.length);
  await host.addBots(bots);
  return { host, others };
}

/** A game that has been played up to one of the host's turns. The others go on playing. */
export async function gameAt(server: Server, setting: Setting, stopsAt: (game: Game) => boolean) {
  const { host, others } = await gather(server, setting);
  for (const other of others) other.play();
  host.send("start_game");
  return { host, others, game: await host.playTo(stopsAt) };
}

/** A game that has been played to its end, and the id of its result. `bidOf` gives the host's bids. */
export async function finishedGame(server: Server, setting: Setting, bidOf?: Puppet["bidOf"]) {
  const { host, others } = await gather(server, setting);
  if (bidOf) host.bidOf = bidOf;
  host.send("start_game");
  const [game] = await Promise.all([host, ...others].map((puppet) => puppet.playToTheEnd()));
  return { host, others, id: game?.result ?? "" };
}
