import { useRef, useState } from "preact/hooks";
import type { Trump } from "../../net/protocol";
import { t } from "../../text";
import { IconButton } from "../Button";
import { LogButton } from "../company/Line";
import { Dialog } from "../Dialog";
import { useSession } from "../hooks";
import { Menu } from "../Menu";
import { Brand } from "../PageHeader";
import { ScorePad } from "../ScorePad";
import { LastTrick } from "./LastTrick";
import type { TableProps } from "./props";

export function Toolbar({ lobby, game }: TableProps) {
  const { rounds } = useSession().state;
  const [shown, setShown] = useState<"trick" | "pad">();
  const close = () => setShown(undefined);
  // A state names only the present round's trump, and the last trick may be of the round before.
  const trumps = useRef(new Map<number, Trump | undefined>()).current.set(game.round, game.trump);
  return (
    <header class="bar">
      <Brand />
      <h1>{t.table.roundOf(game.round, game.rounds)}</h1>
      <div class="tools">
        <IconButton icon="trick" label={t.table.lastTrick} onClick={() => setShown("trick")} />
        <IconButton icon="pad" label={t.pad.title} onClick={() => setShown("pad")} />
        <LogButton />
        <Menu lobby={lobby} />
      </div>
      {shown === "trick" && (
        <Dialog title={t.table.lastTrick} onClose={close}>
          <LastTrick lobby={lobby} game={game} trumps={trumps} />
        </Dialog>
      )}
      {shown === "pad" && (
        <Dialog title={t.pad.title} onClose={close}>
          <ScorePad seats={lobby.seats} rounds={rounds} ranks={game.seats} />
        </Dialog>
      )}
    </header>
  );
}
