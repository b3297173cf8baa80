import type { GameState, LobbyState } from "../../net/protocol";

export interface TableProps {
  lobby: LobbyState;
  game: GameState;
}
