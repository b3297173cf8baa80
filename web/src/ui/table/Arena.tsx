import type { ComponentChild, ComponentChildren } from "preact";
import { isAsked } from "../../game/view";
import { Phase } from "../../net/protocol";
import { Sigil } from "../art/Sprite";
import { Captions } from "./Caption";
import { AsPad, BidPad, SuitPad } from "./Choices";
import { BidTotal, TrumpCorner } from "./Info";
import type { TableProps } from "./props";
import { Backs, Seat } from "./Seat";
import type { Selection } from "./selection";
import { placeOf, Trick } from "./Trick";

interface ArenaProps extends TableProps {
  selection: Selection;
  /** Draws another seat's cards, in place of their backs. */
  handOf?(seat: number): ComponentChild;
  /** Lies on the cloth, beneath the cards. */
  children?: ComponentChildren;
}

/** The other seats and the cloth. A replay draws them too, so nothing in here may ask anything of the server. */
export function Arena({ lobby, game, selection, handOf, children }: ArenaProps) {
  const asked = isAsked(game) && !game.paused;
  const near = game.you ?? 0;
  const others = game.seats.slice(1).map((_, index) => (near + 1 + index) % game.seats.length);
  return (
    <div class="arena">
      <div class="others">
        {others.map((seat) => (
          <div key={seat} style={placeOf(game, seat)}>
            {!handOf && <Backs game={game} seat={seat} />}
            <Seat lobby={lobby} game={game} seat={seat} />
            {handOf?.(seat)}
          </div>
        ))}
      </div>
      <div class="felt">
        <Sigil />
        <Captions lobby={lobby} game={game} selection={selection} />
        {children}
        <Trick lobby={lobby} game={game} explain={selection.explain} />
        {asked && game.legalBids.length > 0 && <BidPad game={game} selection={selection} />}
        {asked && game.phase === Phase.CHOOSING_TRUMP && <SuitPad game={game} selection={selection} />}
        <AsPad game={game} selection={selection} />
        <TrumpCorner game={game} explain={selection.explain} />
        <BidTotal game={game} />
      </div>
    </div>
  );
}
