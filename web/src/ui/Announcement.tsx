import { t } from "../text";
import { IconButton } from "./Button";
import { useSession } from "./hooks";

/** The operator's latest words. They stay through every change of screen, until the player closes them. */
export function Announcement() {
  const { session, state } = useSession();
  return (
    <div class="announcement-slot" role="alert">
      {state.announcement && (
        <div class="announcement">
          <p>{t.log.announcement(state.announcement)}</p>
          <IconButton icon="close" label={t.close} onClick={() => session.dismissAnnouncement()} />
        </div>
      )}
    </div>
  );
}
