import { useState } from "preact/hooks";
import type { RoundScore } from "../../net/protocol";
import { pageLink, type ReplayPage } from "../../results/pages";
import { seatName, t } from "../../text";
import { replayText } from "../../text/replay";
import { IconButton, Switch } from "../Button";
import { Dialog } from "../Dialog";
import { Choice } from "../lobby/Choice";
import { changeTo } from "../navigation";
import { ScorePad } from "../ScorePad";
import { Share } from "../Share";
import type { TableProps } from "../table/props";

export function ReplayTools({ page, lobby, game, rounds }: TableProps & { page: ReplayPage; rounds: RoundScore[] }) {
  const [shown, setShown] = useState<"view" | "pad" | "share">();
  const close = () => setShown(undefined);
  const change = (part: Partial<ReplayPage>) => changeTo({ ...page, ...part });
  return (
    <>
      <IconButton icon="eye" label={replayText.view} onClick={() => setShown("view")} />
      <IconButton icon="pad" label={t.pad.title} onClick={() => setShown("pad")} />
      <IconButton icon="share" label={replayText.share} onClick={() => setShown("share")} />
      {shown === "view" && (
        <Dialog title={replayText.view} onClose={close}>
          <div class="items">
            <Choice
              label={t.table.round}
              value={page.round}
              values={Array.from({ length: game.rounds }, (_, index) => index + 1)}
              show={String}
              off={false}
              onChange={(round) => change({ round, move: 0 })}
            />
            <Choice
              label={replayText.seat}
              value={page.seat}
              values={[...lobby.seats.keys()]}
              show={(seat) => seatName(lobby.seats, seat)}
              off={false}
              onChange={(seat) => change({ seat })}
            />
            <Switch
              label={replayText.allHands}
              hint={replayText.allHandsHint}
              on={page.hands === "all"}
              onChange={(on) => change({ hands: on ? "all" : "own" })}
            />
            <Switch
              label={replayText.marks}
              hint={replayText.marksHint}
              on={page.marks === "on"}
              onChange={(on) => change({ marks: on ? "on" : "off" })}
            />
          </div>
          <small>{replayText.keys}</small>
        </Dialog>
      )}
      {shown === "pad" && (
        <Dialog title={t.pad.title} onClose={close}>
          <ScorePad seats={lobby.seats} rounds={rounds} ranks={game.seats} />
        </Dialog>
      )}
      {shown === "share" && (
        <Dialog title={replayText.share} onClose={close}>
          <p>{t.results.shareDetail}</p>
          <Share link={pageLink(page)} label={replayText.link} />
        </Dialog>
      )}
    </>
  );
}
