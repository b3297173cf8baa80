import { useState } from "preact/hooks";
import { letters } from "../../game/names";
import * as intents from "../../session/intents";
import { isLive } from "../../session/state";
import { t } from "../../text";
import { Button } from "../Button";
import { useSession } from "../hooks";

const MAX_CHARACTERS = 300;

/** What was typed and not sent. It is still there when the player has made their move and comes back. */
let unsent = "";

export function ChatForm({ onReacted }: { onReacted(): void }) {
  const { session, state } = useSession();
  const [draft, setDraft] = useState(unsent);
  const [problem, setProblem] = useState<string>();
  const excess = letters(draft.trim()).length - MAX_CHARACTERS;
  const offline = !isLive(state);

  const type = (text: string) => {
    unsent = text;
    setDraft(text);
    setProblem(undefined);
  };
  const submit = async (event: Event) => {
    event.preventDefault();
    const text = unsent.trim();
    if (!text || excess > 0 || offline) return;
    type("");
    if (await session.ask(intents.chat(text))) return;
    type(`${text} ${unsent}`.trim());
    // The toast that gives the reason lies under this dialog.
    const { toast } = session.state;
    setProblem(toast && t.refusals[toast.is]);
  };
  const react = (emoji: string) => {
    void session.ask(intents.chat(emoji));
    onReacted();
  };

  const complaint = excess > 0 ? t.chat.tooLong(MAX_CHARACTERS, excess) : problem;
  return (
    <>
      <div class="reactions">
        {Object.entries(t.chat.reactions).map(([emoji, label]) => (
          <Button key={emoji} look="icon" label={label} off={offline} onClick={() => react(emoji)}>
            {emoji}
          </Button>
        ))}
      </div>
      <form class="row field" onSubmit={submit}>
        <input
          value={draft}
          aria-label={t.chat.message}
          aria-invalid={excess > 0}
          placeholder={t.chat.message}
          autocomplete="off"
          enterkeyhint="send"
          dir="auto"
          onInput={(event) => type(event.currentTarget.value)}
        />
        <Button submit off={offline || excess > 0}>
          {t.chat.send}
        </Button>
        {complaint && <small role="alert">{complaint}</small>}
      </form>
    </>
  );
}
