import { useState } from "preact/hooks";
import * as intents from "../../session/intents";
import { seatName, t } from "../../text";
import { CardArt } from "../art/Card";
import { IconButton, IntentButton } from "../Button";
import { Dialog } from "../Dialog";
import { useSession } from "../hooks";
import { Menu } from "../Menu";
import { Brand } from "../PageHeader";
import { ScorePad } from "../ScorePad";
import type { TableProps } from "./Table";

export function Toolbar({ lobby, game }: TableProps) {
  const { rounds } = useSession().state;
  const [shown, setShown] = useState<"trick" | "pad">();
  const close = () => setShown(undefined);
  return (
    <header class="bar">
      <Brand />
      <h1>{t.table.roundOf(game.round, game.rounds)}</h1>
      <div class="tools">
        <IconButton icon="trick" label={t.table.lastTrick} onClick={() => setShown("trick")} />
        <IconButton icon="pad" label={t.pad.title} onClick={() => setShown("pad")} />
        {game.you !== undefined && (
          <IntentButton
            look="icon"
            icon="pause"
            label={game.pausesLeft > 0 ? t.table.pause : t.table.noPauses}
            intent={intents.pause}
            off={game.paused || game.pausesLeft === 0}
          />
        )}
        <Menu lobby={lobby} />
      </div>
      {shown && (
        <Dialog title={shown === "pad" ? t.pad.title : t.table.lastTrick} onClose={close}>
          {shown === "pad" ? <ScorePad seats={lobby.seats} rounds={rounds} /> : <LastTrick lobby={lobby} game={game} />}
        </Dialog>
      )}
    </header>
  );
}

function LastTrick({ lobby, game: { lastTrick } }: TableProps) {
  if (!lastTrick) return <p class="muted">{t.table.noLastTrick}</p>;
  return (
    <>
      <ol class="last-trick" style={{ "--per-row": lastTrick.cards.length === 4 ? 4 : 3 }}>
        {lastTrick.cards.map(({ seat, card }) => (
          <li key={seat} data-wins={seat === lastTrick.winner}>
            <CardArt card={card} named />
            <bdi>{seatName(lobby.seats, seat)}</bdi>
          </li>
        ))}
      </ol>
      <p class="centred">{t.table.takesTrick(seatName(lobby.seats, lastTrick.winner))}</p>
    </>
  );
}
