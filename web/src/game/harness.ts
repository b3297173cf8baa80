// Cards and states as a player would write them, for unit tests.
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { GameStateSchema, LobbySeatSchema } from "../gen/wizard/v1/server_pb";
import { As, Card } from "../net/protocol";

const card = (name: string) => Card[name.toUpperCase() as keyof typeof Card];

export const cards = (text: string) => text.split(" ").map(card);

/** From seat 0 on, as in "red_4 juggler:blue". */
export const plays = (text: string) =>
  text.split(" ").map((play, seat) => {
    const [name = "", as = "unspecified"] = play.split(":");
    return { seat, card: card(name), as: As[as.toUpperCase() as keyof typeof As] };
  });

export type StateFields = Exclude<MessageInitShape<typeof GameStateSchema>, { $typeName: string }>;
export const state = (fields: StateFields) => create(GameStateSchema, fields);

export const seats = ["Ann", "Ben", "Cy"].map((name) => create(LobbySeatSchema, { name }));
