import { isAsked, standsStill } from "../../game/view";
import { Phase } from "../../net/protocol";
import { isLive } from "../../session/state";
import { PassingLine } from "../company/Line";
import { useFocusRescue, useSession } from "../hooks";
import { lazy } from "../lazy";
import { Arena } from "./Arena";
import { useForcedCard, useTurnLimit } from "./automatic";
import { Hand } from "./Hand";
import { HintButton, useAdvice } from "./hints";
import { Interruption } from "./Interruption";
import { Prompt, PromptButton } from "./Prompt";
import type { TableProps } from "./props";
import { Seat } from "./Seat";
import { useSelection } from "./selection";
import { Toolbar } from "./Toolbar";
import { useWakeLock } from "./wakeLock";

const Lessons = lazy(async () => (await import("../firstGame/Lessons")).Lessons);

export function Table({ lobby, game }: TableProps) {
  const { state } = useSession();
  const selection = { ...useSelection(game), advice: useAdvice(game) };
  const live = isLive(state);
  const asked = isAsked(game) && !game.paused;
  // A watcher looks over the first seat's shoulder.
  const near = game.you ?? 0;
  const movesByHand = game.phase === Phase.PLAYING || game.phase === Phase.PASSING;
  useFocusRescue(movesByHand ? ".hand [tabindex='0']" : ".pad [tabindex='0']");
  useTurnLimit({ lobby, game }, selection);
  useForcedCard({ lobby, game });
  useWakeLock(!game.paused && !standsStill(lobby));

  return (
    <main class="table" data-live={live} data-asked={asked && live} data-seq={game.seq} data-seats={game.seats.length}>
      <Toolbar lobby={lobby} game={game} />
      <Arena lobby={lobby} game={game} selection={selection}>
        {lobby.options?.firstGame && <Lessons lobby={lobby} game={game} />}
        <PassingLine />
        <Interruption lobby={lobby} game={game} />
        <HintButton lobby={lobby} game={game} onAsk={() => selection.explain(undefined)} />
      </Arena>
      <div class="mine" data-watching={game.you === undefined}>
        <Seat lobby={lobby} game={game} seat={near} />
        <Prompt lobby={lobby} game={game} selection={selection} />
        <PromptButton lobby={lobby} game={game} selection={selection} />
      </div>
      {game.you !== undefined && <Hand game={game} selection={selection} />}
    </main>
  );
}
