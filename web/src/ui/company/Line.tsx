import type { Entry } from "../../game/log";
import { t } from "../../text";
import { IconButton } from "../Button";
import { useSession } from "../hooks";
import { useCompany } from "./context";

/** An entry's words. A speaker's name has a style of its own, so that no chat line can pose as a notice. */
export function Words({ entry: { speaker, text } }: { entry: Entry }) {
  return (
    <>
      {speaker && (
        <bdi class="speaker" translate={false}>
          {speaker.name}
        </bdi>
      )}{" "}
      <bdi class={speaker ? "said" : undefined}>{text}</bdi>
    </>
  );
}

/** The line that passes. Screen readers hear it from the Announcer. */
export function PassingLine() {
  const { passing, openLog } = useCompany();
  return (
    <div class="passing" aria-hidden="true" onClick={openLog}>
      {passing && (
        <p key={passing.id} data-priority={passing.priority}>
          <Words entry={passing} />
        </p>
      )}
    </div>
  );
}

export function LogButton() {
  const { hasChat } = useSession().state;
  const { unread, openLog } = useCompany();
  const title = hasChat ? t.chat.title : t.log.title;
  return (
    <span class="log-button" data-unread={unread > 0}>
      <IconButton
        icon={hasChat ? "chat" : "history"}
        label={unread > 0 ? `${title}, ${t.chat.unread(unread)}` : title}
        onClick={openLog}
      />
    </span>
  );
}
