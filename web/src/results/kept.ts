// This browser's own games.
import { storage } from "../browser";
import { observable } from "../observable";
import { Collector, type Missed } from "./collector";
import { MyGames } from "./myGames";
import { fetchSummary } from "./summary";

/** Counts the changes of `myGames` that this page has made. */
export const gamesVersion = observable(0);
export const myGames = new MyGames(storage, () => gamesVersion.set(gamesVersion.get() + 1));

/** A game that ended while the player was away, until they have read who won. */
export const missedGame = observable<Missed | undefined>(undefined);
export const collector = new Collector(storage, myGames, fetchSummary, missedGame.set);
