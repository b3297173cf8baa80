// "My games" as a part of a link, to move them to another device.
//
// Games are separated by "~", and their fields by ".". Numbers are in base 36. A name is written once, and after that
// as its number among the names so far. The text ends in "~end", so a link that a chat program has cut is told from a
// whole one, and still gives the games before the cut.
import { isGame, MAX_GAMES, type MyGame } from "./myGames";

const END = "end";
/** Marks a name that is written out. */
const NEW_NAME = "_";

export function packGames(games: MyGame[]): string {
  const known: string[] = [];
  const packName = (name: string) => {
    if (known.includes(name)) return known.indexOf(name).toString(36);
    known.push(name);
    // What encodeURIComponent leaves alone would be taken for a separator, or would end the link in a chat.
    return NEW_NAME + encodeURIComponent(name).replace(/[.~!*'()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  };
  const packed = games.map(({ id, at, seat, place, exact, rounds, scores, names }) => {
    const numbers = [at, seat, place, exact, rounds, ...scores].map((number) => number.toString(36));
    return [id, ...numbers, ...names.map(packName)].join(".");
  });
  return [...packed, END].join("~");
}

/** `whole` is false if the text was cut, or a game in it cannot be read. */
export function unpackGames(text: string): { games: MyGame[]; whole: boolean } {
  const pieces = text.split("~", MAX_GAMES + 1);
  const last = pieces.pop() ?? "";
  const known: (string | undefined)[] = [];
  const unpackName = (field: string) => {
    if (!field.startsWith(NEW_NAME)) return known[Number.parseInt(field, 36)];
    known.push(decoded(field.slice(1)));
    return known.at(-1);
  };
  const games = pieces.flatMap((piece) => {
    const [id, ...fields] = piece.split(".");
    const seats = (fields.length - 5) / 2;
    const [at, seat, place, exact, rounds, ...scores] = fields
      .slice(0, -seats)
      .map((text) => Number.parseInt(text, 36));
    const names = fields.slice(-seats).map(unpackName) as string[];
    const game = { id, at, names, scores, seat, place, exact, rounds };
    return isGame(game) ? game : [];
  });
  return { games, whole: games.length === pieces.length && new RegExp(`^${END}\\W*$`).test(last) };
}

function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}

/** The first games of the list, as many as go into `length` characters. */
export function fitting(games: MyGame[], length: number): MyGame[] {
  const tooMany = games.findIndex((_, index) => packGames(games.slice(0, index + 1)).length > length);
  return tooMany < 0 ? games : games.slice(0, tooMany);
}
