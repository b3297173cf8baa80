// The seven special cards. Each has a sky of its own, which tells it from the others in a fanned hand.
import { around, Face, GOLD, IVORY, type Sky, spark } from "./Face";

const INK = "#2a1c3d";
const SKIN = "#f3c9a2";
const SUIT_COLOURS = ["#e5383b", "#ffd84d", "#3fae5a", "#2f74dd"];
const line = (stroke: string, width: number) =>
  ({ fill: "none", stroke, "stroke-width": width, "stroke-linecap": "round", "stroke-linejoin": "round" }) as const;

export function SpecialFaces() {
  return (
    <>
      <Dragon />
      <Fairy />
      <Bomb />
      <Werewolf />
      <Juggler />
      <Cloud />
      <Shapeshifter />
    </>
  );
}

function Dragon() {
  return (
    <Face name="dragon" sky={["#1d1016", "#a8400f"]}>
      <circle cx="52" cy="84" r="44" fill={GOLD} opacity="0.13" />
      <path d="M72 58l17-3-7 11 15 3-11 9 13 8-12 6 11 11-13 2 9 13-13 1 8 14H70z" fill="#e9772b" />
      <path d="M55 55c2-14 10-24 22-30-4 10-7 20-7 33z" fill="#d9c9a5" />
      <path d="M24 80l26-6 2 12-22 8z" fill="#5c1212" />
      <path
        d="M44 83C30 78 10 84 3 104l9-4c-6 9-6 18-3 27l6-8c0 6 2 10 6 14 0-9 3-14 8-19v8c3-14 3-28 15-39z"
        fill="#f2703a"
      />
      <path d="M42 83c-14 0-26 8-28 26l5-4 1 13c6-11 7-26 22-35z" fill="#ffd84d" />
      <path d="M25 77l3 7 3-7zM33 77l3 6 3-6z" fill={IVORY} />
      <path
        d="M15 70c0-6 5-9 9-6l15-3c4-8 12-11 21-9 16 3 24 18 24 36 0 20-10 32-2 52H42c-5-20 12-30 13-45-8 5-17 5-25 3-3-1-3-5 0-6 8-2 15-6 20-13l-27-1c-5 0-8-3-8-8z"
        fill="#2fae84"
      />
      <path d="M55 95c-1 15-18 25-13 45h17c-5-18 9-31 7-52z" fill={GOLD} />
      <path d="M53 104l11 3M48 113l13 3M43 122l15 3M41 132l17 1" {...line("#c58a24", 1.3)} />
      <path d="M68 96q4 5 8 0M66 108q4 5 8 0M64 120q4 5 8 0M64 76q6 3 6 10" {...line("#17795c", 1.6)} />
      <path d="M62 58c7-11 18-17 31-18-8 7-14 15-19 26z" fill={IVORY} />
      <path d="M43 66l14-5c0 8-8 11-14 5z" fill="#ffd84d" />
      <path d="M51 64v4M41 66l18-7M21 69l3 1" {...line("#0d3b2f", 2)} />
    </Face>
  );
}

function Fairy() {
  const wing = (
    <>
      <path d="M54 88C56 62 76 46 90 52c7 16-10 36-36 36z" fill="#fff" />
      <path d="M54 88c18-4 34 4 32 20-12 8-28-4-32-20z" fill="#fff" />
      <path d="M60 83c4-14 15-25 25-25 1 10-10 22-25 25zM61 92c10 0 19 5 19 13-7 2-15-4-19-13z" fill="#d7bdf7" />
    </>
  );
  return (
    <Face name="fairy" sky={["#dcf7e8", "#58c4b4"]}>
      <circle cx="54" cy="86" r="44" fill="#fff" opacity="0.25" />
      {wing}
      <g transform="matrix(-1 0 0 1 108 0)">{wing}</g>
      <path d="M51 112l-2 18M57 112l5 10-4 8M50 85l-11 11M58 85l11-5 4-9" {...line(SKIN, 3.6)} />
      <path d="M73 72l6-40" {...line("#6b3a05", 1.6)} />
      <path d={spark(80, 26, 12)} fill="#f0a818" />
      <path d="M49 81h10l-1 11c7 6 11 13 13 22l-10-3-7 7-7-7-10 3c2-9 6-16 13-22z" fill="#c2337f" />
      <path d="M54 94q6 10 0 24-6-14 0-24z" fill="#f08fc0" />
      <circle cx="54" cy="53" r="6" fill="#8a3d14" />
      <circle cx="54" cy="68" r="13" fill="#8a3d14" />
      <path d="M44 70q9-2 13-8 2 6 7 8a10 11 0 0 1-20 0z" fill={SKIN} />
      <path d="M48 72q1.5 1.5 3 0M57 72q1.5 1.5 3 0M52 76.5q2 2 4 0" {...line(INK, 1.1)} />
      <path d={spark(64, 16, 3) + spark(90, 42, 3) + spark(16, 120, 5) + spark(84, 124, 4)} fill="#fff" />
    </Face>
  );
}

function Bomb() {
  return (
    <Face name="bomb" sky={["#3d4350", "#8b93a3"]}>
      {around(12).map((angle) => (
        <g key={angle} transform={`rotate(${angle} 52 96)`}>
          <path d="M52 42l12 30H40z" fill="#f2703a" />
          <path d="M52 50l10 24H42z" fill="#ffd84d" transform="rotate(15 52 96)" />
        </g>
      ))}
      <path d="M66 64c8-12-4-20 2-28q4-5 10-8" {...line("#ecd9b0", 3)} />
      <rect x="43" y="59" width="18" height="14" rx="2" fill="#2f2a44" transform="rotate(25 52 96)" />
      <circle cx="52" cy="96" r="29" fill="#16131f" />
      <circle cx="49" cy="93" r="23" fill="#2f2a44" />
      <path d="M32 92a19 19 0 0 1 13-15" {...line("#c9c5dd", 4)} />
      <path d={spark(80, 26, 13)} fill="#f2703a" transform="rotate(45 80 26)" />
      <path d={spark(80, 26, 15)} fill="#ffd84d" />
      <circle cx="80" cy="26" r="3" fill="#fff" />
    </Face>
  );
}

function Werewolf() {
  const half = (
    <>
      <path d="M52 112h22l20 28H52z" fill="#1b1822" />
      <path d="M52 64l11 2 17-20 3 34 8 16-8-1 5 15-10-2-2 12-10-3-14 14z" fill="#4d4658" />
      <path d="M68 69l9-12 1 19z" fill="#1b1822" />
      <path d="M52 84l6 12 19 3-12 14-4 11-9 4z" fill="#b9b2c2" />
      <path d="M58 89l15-9c0 8-6 12-15 9z" fill="#ffd84d" />
      <path d="M66 85v3M56 89l19-11" {...line("#0f0d14", 2)} />
      <path d="M52 113q8 2 12-3-2 13-12 14z" fill="#5c1212" />
      <path d="M56 113l3 8 3-9z" fill={IVORY} />
      <path d="M52 102h7q0 6-7 9z" fill="#0f0d14" />
    </>
  );
  return (
    <Face name="werewolf" sky={["#0f131d", "#44566e"]}>
      <circle cx="58" cy="62" r="45" fill="#fff" opacity="0.08" />
      <circle cx="58" cy="62" r="34" fill="#f4edcf" />
      <path d="M52 42a5 5 0 1 0 .1 0zM65 36a3 3 0 1 0 .1 0z" fill="#ddd2a6" />
      {half}
      <g transform="matrix(-1 0 0 1 104.4 0)">{half}</g>
      <path d="M18 10q-1 14-9 24 11-7 9-24zM26 10q-1 17-11 29 14-9 11-29zM33 13q-1 14-9 24 11-7 9-24z" fill={IVORY} />
    </Face>
  );
}

function Juggler() {
  const balls = [
    [37, 73],
    [52, 54],
    [73, 54],
    [86, 73],
  ];
  return (
    <Face name="juggler" sky={["#7c1758", "#dd5f97"]}>
      <path d="M50-40L-14 140H10zM50-40L37 140h26zM50-40l40 180h24z" fill="#fff" opacity="0.1" />
      <g id="figure-juggler" transform="translate(-2)">
        <path d="M34 92a28 42 0 0 1 55 0" {...line("#fff8", 1.2)} stroke-dasharray="1 4" />
        <path d="M52 112l-14 1-5-13M70 112l13 1 5-13" {...line(IVORY, 6.5)} />
        <path d="M28 96h9M84 96h9" {...line(SKIN, 5)} />
        <path d="M45 140l3-30q13-7 26 0l3 30z" fill={IVORY} />
        <path d="M45 140l3-30 6-2 7 17 7-17 6 2 3 30z" fill={INK} />
        <circle cx="61" cy="92" r="13" fill={SKIN} />
        <path d="M48 92c-4-20 30-20 26 0-2-6-6-8-8-9-4 3-14 2-18 9z" fill={INK} />
        <path d="M56 91v1.5M66 91v1.5M56 98q5 5 10 0" {...line(INK, 1.8)} />
        <path d="M54 105l14 7v-7l-14 7z" fill={GOLD} />
        {balls.map(([x, y], index) => (
          <circle key={x} cx={x} cy={y} r="7" fill={SUIT_COLOURS[index]} stroke={IVORY} stroke-width="1.5" />
        ))}
      </g>
    </Face>
  );
}

function Cloud() {
  return (
    <Face name="cloud" sky={["#cdeafb", "#6fb4e8"]}>
      {SUIT_COLOURS.map((colour, index) => (
        <path key={colour} d={`M${17 + 5 * index} 90a1 1 0 0 1 ${74 - 10 * index} 0`} {...line(colour, 5.2)} />
      ))}
      <g id="figure-cloud">
        <path d="M58 104l-12 17h8l-4 14 18-21h-9l6-10z" fill="#ffd84d" stroke="#6b3a05" stroke-linejoin="round" />
        <path d="M30 117l-3 7M40 117l-2 4M76 117l-3 7M85 115l-2 4" {...line(IVORY, 2.4)} />
        <path d="M26 111a13 13 0 0 1-1-26 13 13 0 0 1 16-9 19 19 0 0 1 36 6 14.5 14.5 0 0 1 2 29z" fill="#c3d2ea" />
        <path d="M26 106a10.5 10.5 0 0 1-1-21 13 13 0 0 1 16-9 19 19 0 0 1 36 6 12 12 0 0 1 2 24z" fill="#fff" />
        <path d="M42 89q3 3 6 0M60 89q3 3 6 0M50 96q4 4 8 0" {...line(INK, 1.8)} />
        <path d="M39 96h2M67 96h2" {...line("#f8c4d2", 5)} />
      </g>
    </Face>
  );
}

const SHIFTING_SKY: Sky = ["#083a44", "#3fc1b5"];

/** Half Wizard and half Jester, until its player has said which. */
function Shapeshifter() {
  const rings = [26, 42, 58, 74].map((r) => <circle key={r} cx="54" cy="90" r={r} {...line("#ffffff14", 8)} />);
  return (
    <>
      <Face name="shapeshifter" sky={SHIFTING_SKY}>
        <clipPath id="left-half">
          <rect width="54.5" height="140" />
        </clipPath>
        <clipPath id="right-half">
          <rect x="54.5" width="46" height="140" />
        </clipPath>
        {rings}
        <rect x="54.5" width="46" height="140" fill="#f3cfdc" />
        <use href="#figure-wizard" clip-path="url(#left-half)" />
        <use href="#figure-jester" clip-path="url(#right-half)" />
        <path d="M54 0h1v140h-1z" fill={GOLD} />
        <path d={spark(78, 24, 8)} fill="#b03274" />
      </Face>
      {["wizard", "jester"].map((figure) => (
        <Face key={figure} name={`shapeshifter-${figure}`} sky={SHIFTING_SKY}>
          {rings}
          <use href={`#figure-${figure}`} />
        </Face>
      ))}
    </>
  );
}
