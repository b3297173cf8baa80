import {
  allRounds,
  CARD_GROUPS,
  excludedBy,
  namesInForce,
  PRESETS,
  presetOf,
  presets,
  RULES,
  type Rule,
  switchCards,
  switchRule,
} from "../../game/options";
import type { LobbyState, Options } from "../../net/protocol";
import * as intents from "../../session/intents";
import { isHost } from "../../session/seats";
import { isLive } from "../../session/state";
import { cardName, cardRule, listOf, t } from "../../text";
import { CardArt } from "../art/Card";
import { Switch } from "../Button";
import { useSession } from "../hooks";
import { Choice } from "./Choice";

const TURN_SECONDS = [0, 15, 30, 60, 120];

interface PartProps {
  options: Options;
  /** This player cannot change them. */
  off: boolean;
}

export function HouseRules({ lobby }: { lobby: LobbyState }) {
  const { session, state } = useSession();
  const { options } = lobby;
  if (!options) return null;
  const off = !isHost(lobby) || !isLive(state);
  const all = allRounds(lobby.seats.length, options);
  const choose = (name: "rounds" | "turnSeconds") => (value: number) =>
    session.ask(intents.setOptions({ [name]: value }));

  return (
    <section class="panel stack house-rules">
      <h2>
        {t.options.title} {!isHost(lobby) && <small>{t.options.hostOnly}</small>}
      </h2>
      <Presets options={options} off={off} />
      <div class="items">
        <Choice
          label={t.options.rounds}
          value={options.rounds < all ? options.rounds : 0}
          values={Array.from({ length: all }, (_, rounds) => rounds)}
          show={(rounds) => (rounds ? String(rounds) : t.options.all(all))}
          off={off}
          onChange={choose("rounds")}
        />
        <Choice
          label={t.options.turnSeconds}
          hint={t.options.turnSecondsHint}
          value={options.turnSeconds}
          values={TURN_SECONDS}
          show={(seconds) => (seconds ? `${seconds} s` : t.options.noLimit)}
          off={off}
          onChange={choose("turnSeconds")}
        />
        <details class="more-rules">
          <summary class="setting">
            <span>
              {t.options.more} <small>{namesInForce(options).join(" · ") || t.options.noneOn}</small>
            </span>
          </summary>
          <div class="items">
            {/* A first game is set up from the start page. Here it can only be switched off. */}
            {RULES.filter((rule) => rule !== "firstGame" || options.firstGame).map((rule) => (
              <RuleSwitch key={rule} rule={rule} options={options} off={off} />
            ))}
            <CardSwitches options={options} off={off} />
          </div>
        </details>
      </div>
    </section>
  );
}

function Presets({ options, off }: PartProps) {
  const { session } = useSession();
  const current = presetOf(options);
  return (
    <div>
      <fieldset class="presets" aria-label={t.options.preset}>
        {PRESETS.map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === current}
            aria-disabled={off}
            onClick={() => off || session.ask(intents.setOptions(presets[name]))}
          >
            {t.options.presets[name]}
          </button>
        ))}
      </fieldset>
      <p class="preset-hint muted" aria-live="polite">
        {current ? t.options.presetHints[current] : t.options[options.firstGame ? "firstGameHint" : "ownMix"]}
      </p>
    </div>
  );
}

function RuleSwitch({ rule, options, off }: PartProps & { rule: Rule }) {
  const { session, state } = useSession();
  const rivals = excludedBy(rule).filter((other) => other !== "firstGame");
  return (
    <Switch
      label={t.options[rule]}
      hint={t.options[`${rule}Hint`]}
      note={rivals.length > 0 ? t.options.excludes(rivals.map((other) => t.options[other]).join(", ")) : undefined}
      on={options[rule]}
      off={off || state.pending.includes(rule)}
      onChange={(on) => session.ask(intents.setOptions(switchRule(rule, on), rule))}
    />
  );
}

/** The list of cards is sent whole, so all switches wait for the answer: a second change would undo the first. */
function CardSwitches({ options, off }: PartProps) {
  const { session, state } = useSession();
  return CARD_GROUPS.map((group) => (
    <Switch
      key={group.join()}
      picture={group.map((card) => <CardArt key={card} card={card} />)}
      label={listOf(group.map((card) => cardName(card)))}
      hint={group.length > 1 ? t.options.dragonAndFairy : group.map(cardRule).join()}
      on={group.every((card) => options.specialCards.includes(card))}
      off={off || state.pending.includes("specialCards")}
      onChange={(on) => session.ask(intents.setOptions(switchCards(options, group, on), "specialCards"))}
    />
  ));
}
