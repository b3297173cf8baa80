// The menu's items that belong to a running game.
import { useState } from "preact/hooks";
import { RULES } from "../../game/options";
import { type Options, Pace } from "../../net/protocol";
import { playForcedCards } from "../../preferences";
import * as intents from "../../session/intents";
import { cardName, cardRule, t } from "../../text";
import { Button, IntentButton, Switch } from "../Button";
import { Dialog } from "../Dialog";
import { useObserved, useSession } from "../hooks";

export function PauseItem({ onChosen }: { onChosen(): void }) {
  const { session, state } = useSession();
  const { game } = state;
  if (game?.you === undefined || game.paused) return null;
  const pause = () => {
    void session.ask(intents.pause);
    onChosen();
  };
  return (
    <IntentButton look="item" icon="pause" intent={intents.pause} off={game.pausesLeft === 0} onClick={pause}>
      {t.table.pause} <small>{t.table.pausesLeft(game.pausesLeft)}</small>
    </IntentButton>
  );
}

export function ForcedCardItem() {
  const on = useObserved(playForcedCards);
  return <Switch label={t.table.forced} hint={t.table.forcedHint} on={on} onChange={playForcedCards.set} />;
}

export function HouseRulesItem() {
  const { lobby, game } = useSession().state;
  const [shown, setShown] = useState(false);
  if (!lobby?.options || !game) return null;
  return (
    <>
      <Button look="item" icon="list" onClick={() => setShown(true)}>
        {t.options.title}
      </Button>
      {shown && (
        <Dialog title={t.options.title} onClose={() => setShown(false)}>
          <ul class="items">
            {rulesInForce(lobby.options, game.rounds).map(({ name, hint, value }) => (
              <li key={name} class="setting">
                <span>
                  {name} {hint && <small>{hint}</small>}
                </span>
                <strong>{value}</strong>
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}

function rulesInForce(options: Options, rounds: number): { name: string; hint?: string; value: string }[] {
  const { turnSeconds, pace } = options;
  const switches = RULES.filter((name) => options[name]);
  const paceName = pace === Pace.RELAXED ? "relaxed" : pace === Pace.FAST ? "fast" : "normal";
  return [
    { name: t.options.rounds, value: String(rounds) },
    {
      name: t.options.turnSeconds,
      hint: turnSeconds > 0 ? t.options.turnSecondsHint : undefined,
      value: turnSeconds > 0 ? `${turnSeconds} s` : t.options.noLimit,
    },
    { name: t.settings.pace, value: t.settings.paces[paceName] },
    ...switches.map((name) => ({ name: t.options[name], hint: t.options[`${name}Hint`], value: t.table.inForce })),
    ...options.specialCards.map((card) => ({ name: cardName(card), hint: cardRule(card), value: t.table.inForce })),
    ...(options.hints ? [{ name: t.settings.hints, hint: t.settings.hintsHint, value: t.table.inForce }] : []),
  ];
}
