import { useState } from "preact/hooks";
import { typedCode, typedPassword } from "../../session/typed";
import { t } from "../../text";
import { Button } from "../Button";
import { useSession } from "../hooks";
import { Note } from "../Note";
import { cannotEnter, Form, MAX_TYPED, NameField, type PlayerName } from "./Form";

const MAX_CODE = 32;

/** The ways to a table for a player without an invitation: a new one, or a code. */
export function Entrance({ name }: { name: PlayerName }) {
  const { obstacle } = useSession().state;
  const [typed, setTyped] = useState("");
  return (
    <section class="panel stack">
      {obstacle && <Note>{t.refusals[obstacle]}</Note>}
      <NewTable name={name} hasCode={typedCode(typed) !== ""} />
      <JoinByCode name={name} typed={typed} setTyped={setTyped} />
    </section>
  );
}

/** Whoever has typed a code means to join, so Enter in the name's field then does that. */
function NewTable({ name, hasCode }: { name: PlayerName; hasCode: boolean }) {
  const { session, state } = useSession();
  const [typed, setTyped] = useState("");
  const password = state.needsPassword ? typedPassword(typed) : undefined;
  const off = cannotEnter(state) || !state.acceptingGames;
  return (
    <Form id="create" onSubmit={() => name.submit((given) => session.joining.create(given, password))}>
      {!state.acceptingGames && <Note>{t.start.busy}</Note>}
      <NameField name={name} form={hasCode ? "join" : "create"} />
      {state.needsPassword && (
        <label class="field">
          {t.start.password}
          <input
            type="password"
            value={typed}
            maxLength={1000}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
      )}
      <Button submit look={hasCode ? undefined : "primary"} off={off}>
        {t.start.create}
      </Button>
      <Button
        icon="bot"
        off={off}
        onClick={() => name.submit((given) => session.joining.playBots(given, password), t.start.anonymous)}
      >
        {t.start.bots}
      </Button>
      <Button
        icon="bulb"
        off={off}
        onClick={() => name.submit((given) => session.joining.playFirstGame(given, password), t.start.anonymous)}
      >
        {t.firstGame.start}
      </Button>
    </Form>
  );
}

function JoinByCode({ name, typed, setTyped }: { name: PlayerName; typed: string; setTyped(typed: string): void }) {
  const { session, state } = useSession();
  const [tried, setTried] = useState(false);
  const code = typedCode(typed).slice(0, MAX_CODE);
  const missing = tried && !code;
  const join = () => (code ? name.submit((given) => session.joining.join(code, given)) : setTried(true));
  return (
    <Form id="join" onSubmit={join}>
      <p class="divider">{t.start.or}</p>
      <div class="row field">
        <input
          class="code-field"
          value={typed}
          maxLength={MAX_TYPED}
          aria-label={t.start.code}
          aria-invalid={missing}
          placeholder={t.start.code}
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <Button submit look={code ? "primary" : undefined} off={cannotEnter(state)}>
          {t.start.join}
        </Button>
        {missing && <small role="alert">{t.start.codeMissing}</small>}
      </div>
    </Form>
  );
}
