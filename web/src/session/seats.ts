// What can be read from a table's seats.
import { MAX_SEATS } from "../game/view";
import { type LobbyInfo, type LobbySeat, type LobbyState, Stage } from "../net/protocol";
import type { Reason } from "./refusals";

export const isHost = (lobby: LobbyState): boolean => lobby.you === lobby.host;

/** The seats of the next game. A vacant one lasts only as long as the last game is on the table. */
export const seatsThatStay = ({ seats }: { seats: LobbySeat[] }): number => seats.filter((seat) => !seat.vacant).length;

/** The host answers a claim, and any other player does if it is for the host's seat. */
export function claimsToAnswer({ claims, seats, you, host }: LobbyState): { claim: string; name: string }[] {
  return claims.flatMap(({ claim, seatId }) => {
    const seat = seats.findIndex(({ id }) => id === seatId);
    const name = seats[seat]?.name;
    const mayAnswer = you !== undefined && you !== seat && (you === host || seat === host);
    return mayAnswer && name !== undefined ? { claim, name } : [];
  });
}

export const claimableSeats = ({ seats }: { seats: LobbySeat[] }): LobbySeat[] =>
  seats.filter(({ bot, connected, vacant }) => !bot && !connected && !vacant);

/** Why this player cannot sit down at a table, if they cannot. */
export function whyNoSeat(table: LobbyInfo): Reason | undefined {
  if (table.canJoin) return undefined;
  if (table.locked) return "locked";
  if (table.stage === Stage.RUNNING) return "game_running";
  return seatsThatStay(table) >= MAX_SEATS ? "table_full" : "removed_before";
}

/** Whether there is anything at a table for this player, and so a reason to leave another for it. */
export const hasRoom = (table: LobbyInfo): boolean =>
  table.canJoin || table.canWatch || claimableSeats(table).length > 0;
