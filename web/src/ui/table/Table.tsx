import { isAsked, standsStill } from "../../game/view";
import { Phase } from "../../net/protocol";
import { isLive } from "../../session/state";
import { Sigil } from "../art/Sprite";
import { PassingLine } from "../company/Line";
import { useFocusRescue, useSession } from "../hooks";
import { useForcedCard, useTurnLimit } from "./automatic";
import { BidPad, SuitPad } from "./Choices";
import { Hand } from "./Hand";
import { BidTotal, TrumpCorner } from "./Info";
import { Interruption } from "./Interruption";
import { Prompt, PromptButton } from "./Prompt";
import type { TableProps } from "./props";
import { Backs, Seat } from "./Seat";
import { useSelection } from "./selection";
import { Toolbar } from "./Toolbar";
import { placeOf, Trick } from "./Trick";
import { useWakeLock } from "./wakeLock";

export function Table({ lobby, game }: TableProps) {
  const { state } = useSession();
  const selection = useSelection(game);
  const live = isLive(state);
  const asked = isAsked(game) && !game.paused;
  // A watcher looks over the first seat's shoulder.
  const near = game.you ?? 0;
  const others = game.seats.slice(1).map((_, index) => (near + 1 + index) % game.seats.length);
  useFocusRescue(game.phase === Phase.PLAYING ? ".hand [tabindex='0']" : ".pad [tabindex='0']");
  useTurnLimit({ lobby, game }, selection);
  useForcedCard({ lobby, game });
  useWakeLock(!game.paused && !standsStill(lobby));

  return (
    <main class="table" data-live={live} data-asked={asked && live} data-seq={game.seq} data-seats={game.seats.length}>
      <Toolbar lobby={lobby} game={game} />
      <div class="arena">
        <div class="others">
          {others.map((seat) => (
            <div key={seat} style={placeOf(game, seat)}>
              <Backs game={game} seat={seat} />
              <Seat lobby={lobby} game={game} seat={seat} />
            </div>
          ))}
        </div>
        <div class="felt">
          <Sigil />
          <PassingLine />
          <Interruption lobby={lobby} game={game} />
          <Trick lobby={lobby} game={game} />
          {asked && game.phase === Phase.BIDDING && <BidPad game={game} selection={selection} />}
          {asked && game.phase === Phase.CHOOSING_TRUMP && <SuitPad game={game} selection={selection} />}
          <TrumpCorner game={game} />
          <BidTotal game={game} />
        </div>
      </div>
      <div class="mine" data-watching={game.you === undefined}>
        <Seat lobby={lobby} game={game} seat={near} />
        <Prompt lobby={lobby} game={game} selection={selection} />
        <PromptButton lobby={lobby} game={game} selection={selection} />
      </div>
      {game.you !== undefined && <Hand game={game} selection={selection} />}
    </main>
  );
}
