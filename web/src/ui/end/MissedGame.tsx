import { points } from "../../game/scores";
import { missedGame } from "../../results/kept";
import { t } from "../../text";
import { Icon } from "../art/Icon";
import { Button } from "../Button";
import { Dialog } from "../Dialog";
import { useObserved } from "../hooks";
import { goTo } from "../navigation";
import { verdict } from "./Outcome";

/** Tells a player who comes back to no end screen who has won. */
export function MissedGame() {
  const missed = useObserved(missedGame);
  if (!missed) return null;
  const { id, names, places, scores } = missed.summary;
  const close = () => missedGame.set(undefined);
  const open = () => {
    close();
    goTo({ is: "result", id });
  };
  return (
    <Dialog title={t.results.missed} onClose={close}>
      <div class="verdict">
        <Icon name="crown" />
        <h3>{verdict(names, places, missed.seat)}</h3>
        <p>{t.results.yourPlace(places[missed.seat] ?? 0, points(scores[missed.seat] ?? 0))}</p>
      </div>
      <Button look="primary" onClick={open}>
        {t.results.see}
      </Button>
    </Dialog>
  );
}
