import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { recall, remember } from "../../browser";
import * as intents from "../../session/intents";
import { typedCode } from "../../session/links";
import { isLive, type Obstacle } from "../../session/state";
import { t } from "../../text";
import { Button, IntentButton } from "../Button";
import { useSession } from "../hooks";
import { Note } from "../Notices";
import { TableCode } from "../Share";

// The server counts 24 characters as a reader does, and one of those can be many of a string's units.
const MAX_TYPED = 200;

/** The ways to a table. With an invitation there is one, and it asks only for a name. */
export function Entrance() {
  const { session, state } = useSession();
  const { invite, obstacle } = state;
  const [name, setName] = useState(recall("name") ?? "");
  const [tried, setTried] = useState(false);
  const nameMissing = tried && !name.trim();
  const nameField = useRef<HTMLInputElement>(null);
  const off = !isLive(state) || state.preparing || state.pending.includes("enter");

  const withName = (enter: (name: string) => unknown, fallback = "") => {
    const given = name.trim() || fallback;
    setTried(!given);
    remember("name", name.trim());
    if (given) enter(given);
    else nameField.current?.focus();
  };
  const join = (code: string) => withName((given) => session.enter(intents.join(code, given)));
  const nameInput = (
    <label class="field">
      {t.start.name}
      <input
        ref={nameField}
        value={name}
        maxLength={MAX_TYPED}
        autocomplete="nickname"
        aria-invalid={nameMissing}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      {nameMissing && <small role="alert">{t.start.nameMissing}</small>}
    </label>
  );

  return (
    <section class="panel stack">
      {invite ? (
        <Form onSubmit={() => join(invite)}>
          <h2 class="invited">
            {t.start.invited} <TableCode code={invite} />
          </h2>
          {obstacle && <Explanation obstacle={obstacle} />}
          {nameInput}
          <Button submit look={obstacle ? undefined : "primary"} off={off}>
            {t.start.takeSeat}
          </Button>
          <Button look="quiet" onClick={() => session.dismiss("invite")}>
            {t.start.back}
          </Button>
        </Form>
      ) : (
        <>
          {obstacle && <Explanation obstacle={obstacle} />}
          <NewTable off={off} withName={withName}>
            {nameInput}
          </NewTable>
          <JoinByCode off={off} join={join} />
        </>
      )}
    </section>
  );
}

function Form({ onSubmit, children }: { onSubmit(): void; children: ComponentChildren }) {
  const submit = (event: Event) => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <form class="stack" onSubmit={submit}>
      {children}
    </form>
  );
}

interface NewTableProps {
  off: boolean;
  withName(enter: (name: string) => unknown, fallback?: string): void;
  children: ComponentChildren;
}

function NewTable({ off, withName, children }: NewTableProps) {
  const { session, state } = useSession();
  const [typedPassword, setPassword] = useState("");
  const password = state.needsPassword ? typedPassword : undefined;
  const closed = off || !state.acceptingGames;
  return (
    <Form onSubmit={() => withName((name) => session.enter(intents.create(name, password)))}>
      {!state.acceptingGames && <Note>{t.start.busy}</Note>}
      {children}
      {state.needsPassword && (
        <label class="field">
          {t.start.password}
          <input
            type="password"
            value={password}
            maxLength={1000}
            onInput={(event) => setPassword(event.currentTarget.value)}
          />
        </label>
      )}
      <Button submit look="primary" off={closed}>
        {t.start.create}
      </Button>
      <Button
        icon="bot"
        off={closed}
        onClick={() => withName((name) => session.playBots(name, password), t.start.guest)}
      >
        {t.start.bots}
      </Button>
    </Form>
  );
}

function JoinByCode({ off, join }: { off: boolean; join(code: string): void }) {
  const [typed, setTyped] = useState("");
  const [missing, setMissing] = useState(false);
  const code = typedCode(typed);
  return (
    <Form onSubmit={() => (code ? join(code.slice(0, 32)) : setMissing(true))}>
      <p class="divider">{t.start.or}</p>
      <div class="row field">
        <input
          class="code-field"
          value={typed}
          maxLength={MAX_TYPED}
          aria-label={t.start.code}
          aria-invalid={missing && !code}
          placeholder={t.start.code}
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <Button submit off={off}>
          {t.start.join}
        </Button>
        {missing && !code && <small role="alert">{t.start.codeMissing}</small>}
      </div>
    </Form>
  );
}

function Explanation({ obstacle }: { obstacle: Obstacle }) {
  return (
    <>
      <Note>{t.obstacles[obstacle.is]}</Note>
      {(obstacle.is === "full" || obstacle.is === "running") && (
        <IntentButton look="primary" icon="eye" intent={intents.watch(obstacle.code)}>
          {t.start.watch}
        </IntentButton>
      )}
    </>
  );
}
