import { useState } from "preact/hooks";
import { lessonsAt, whyTaken } from "../../game/lessons";
import { language } from "../../text";
import { lessons } from "../../text/lessons";
import { CardArt } from "../art/Card";
import { Icon } from "../art/Icon";
import { Button } from "../Button";
import { Dialog } from "../Dialog";
import { useSession } from "../hooks";
import { Caption } from "../table/Caption";
import type { TableProps } from "../table/props";
import "./lessons.css";

const text = lessons[language];

/** Explains a first game: each rule once, when it comes up, and who took each trick and why. */
export function Lessons({ lobby, game }: TableProps) {
  const { rounds } = useSession().state;
  const [taught, setTaught] = useState<string[]>([]);
  const [lesson, ...more] = lessonsAt(game, rounds).filter(({ topic }) => !taught.includes(topic));
  const close = () => lesson && setTaught([...taught, lesson.topic]);
  return (
    <>
      <Caption text={whyTaken(game, lobby.seats)} />
      {lesson && (
        <Dialog key={lesson.topic} class="lesson" title={lesson.title} onClose={close}>
          <div class="lesson-picture">
            {lesson.topic === "hint" && <Icon name="bulb" />}
            {lesson.cards.map((card, index) => (
              <CardArt key={index} card={card} named />
            ))}
          </div>
          <p>{lesson.text}</p>
          <Button look="primary" onClick={close}>
            {more.length > 0 ? text.next : text.done}
          </Button>
        </Dialog>
      )}
    </>
  );
}
