// The artwork, drawn once and used by every card. Emblems are on a grid of 100, and faces on one of 100 by 140.
// Each suit has its own emblem, landscape and lightness, so that none is told by colour alone.
import { around, Face, GOLD, IVORY, type Sky, spark } from "./Face";
import { SpecialFaces } from "./SpecialFaces";

const fir = (x: number, y: number, h: number) =>
  `M${x} ${y - h}l${h * 0.2} ${h * 0.45}h${h * -0.08}l${h * 0.2} ${h * 0.55}h${h * -0.64}l${h * 0.2} ${h * -0.55}h${h * -0.08}z`;

export function Sprite() {
  return (
    <svg class="sprite" aria-hidden="true">
      <defs>
        <clipPath id="window">
          <rect x="4" y="4" width="92" height="132" rx="6" />
        </clipPath>
        <Emblems />
        <SuitFaces />
        <WizardFace />
        <JesterFace />
        <SpecialFaces />
        <Back />
      </defs>
    </svg>
  );
}

function Emblems() {
  return (
    <>
      <symbol id="emblem-red" viewBox="0 0 100 100">
        <path
          fill-rule="evenodd"
          d="M54 2c2 20 29 32 29 62a33 33 0 0 1-66 0c0-14 6-23 14-31 1 8 4 13 9 16-3-17 0-35 14-47zM50 89c8 0 14-6 14-13 0-9-8-13-13-22-5 9-15 13-15 22 0 7 6 13 14 13z"
        />
      </symbol>
      <symbol id="emblem-blue" viewBox="0 0 100 100">
        <path d="M55 5A45 45 0 1 0 94 64 36 36 0 0 1 55 5z" />
      </symbol>
      <symbol id="emblem-green" viewBox="0 0 100 100">
        <path
          fill-rule="evenodd"
          d="M93 6C44 4 13 24 14 61c0 6 2 11 5 16L6 90l6 6 13-13c5 3 10 5 17 5 37 0 53-33 51-82zM27 72l4 4c12-18 25-33 41-49-19 12-33 27-45 45z"
        />
      </symbol>
      <symbol id="emblem-yellow" viewBox="0 0 100 100">
        <circle cx="50" cy="50" r="22" />
        {around(8).map((angle) => (
          <path key={angle} d="M50 0l9 23H41z" transform={`rotate(${angle} 50 50)`} />
        ))}
      </symbol>
      <symbol id="emblem-wizard" viewBox="0 0 100 100">
        <path
          fill-rule="evenodd"
          d={`M25 68C32 46 38 22 54 8c9-6 22-3 30 10-8-4-14-3-17 3-2 14 3 31 8 47-14 5-36 5-50 0z${spark(51, 48, 12)}`}
        />
        <path d="M22 74c15 6 41 6 56 0 12 2 20 5 20 9 0 7-22 12-48 12S2 90 2 83c0-4 8-7 20-9z" />
      </symbol>
      <symbol id="emblem-jester" viewBox="0 0 100 100">
        <path d="M25 76C24 58 18 50 6 54c6-22 26-18 32-4C38 32 44 20 54 14c-1 14 6 22 8 36 6-14 26-18 32 4-12-4-18 4-19 22zM24 81h52v11H24z" />
        <path d="M7 56a7 7 0 1 0 .1 0zM93 56a7 7 0 1 0 .1 0zM56 2a7 7 0 1 0 .1 0z" />
      </symbol>
      <symbol id="emblem-none" viewBox="0 0 100 100">
        <path d="M50 12a38 38 0 1 0 .1 0zM23 77l54-54" fill="none" stroke="currentColor" stroke-width="11" />
      </symbol>
    </>
  );
}

/** The suit's emblem, shining over its landscape. */
function Radiant({ suit, fill }: { suit: string; fill: string }) {
  return (
    <>
      <g fill="#fff" opacity="0.1">
        <circle cx="61" cy="80" r="44" />
      </g>
      <circle cx="61" cy="80" r="31" fill="#fff" opacity="0.14" />
      <use href={`#emblem-${suit}`} x="40" y="58" width="42" height="42" fill={fill} />
    </>
  );
}

const lands = {
  red: {
    sky: ["#b81d2e", "#f2703a"] as Sky,
    ink: IVORY,
    scenery: (
      <>
        <path d={spark(83, 24, 4) + spark(72, 40, 2.5)} fill="#ffd9a8" />
        <path d="M0 116l16-17 13 12 9-5 18 14 26-17 18 12v25H0z" fill="#96162c" />
        <path d="M0 128l24-12 20 12 20-9 16 8 20-7v20H0z" fill="#610d22" />
      </>
    ),
  },
  blue: {
    sky: ["#16398f", "#3585dd"] as Sky,
    ink: IVORY,
    scenery: (
      <>
        <path d={spark(82, 22, 5) + spark(70, 38, 2.5) + spark(74, 70, 4)} fill="#dcecff" />
        <path d="M-6 110q12 10 24 0 12 10 24 0 12 10 24 0 12 10 24 0 12 10 24 0v30H-6z" fill="#1a4aa8" />
        <path d="M-18 122q12 10 24 0 12 10 24 0 12 10 24 0 12 10 24 0 12 10 24 0v18H-18z" fill="#0f2a6e" />
      </>
    ),
  },
  green: {
    sky: ["#12753f", "#6cc05a"] as Sky,
    ink: IVORY,
    scenery: (
      <>
        <path d={spark(83, 24, 4) + spark(72, 40, 2.5)} fill="#e2f8c8" />
        <path d={`M0 120q30-12 55-3t45-4v27H0z${fir(30, 120, 22)}${fir(76, 122, 17)}`} fill="#19753f" />
        <path d={`M0 127q40-4 60 2t40-3v14H0z${fir(15, 130, 38)}${fir(89, 131, 29)}`} fill="#0a4829" />
      </>
    ),
  },
  yellow: {
    sky: ["#ffd84d", "#f9ae2b"] as Sky,
    ink: "#6b3a05",
    scenery: (
      <>
        <path d={spark(83, 24, 4) + spark(72, 40, 2.5)} fill={IVORY} />
        <path d="M0 114q22-14 48 0t52-4v30H0z" fill="#dd8a17" />
        <path d="M0 130q30-2 52-9t48 5v14H0z" fill="#ab5e0c" />
      </>
    ),
  },
};

/** The Juggler and the Cloud, once played, stand in the land of the suit that their player has named. */
function SuitFaces() {
  return (
    <>
      {Object.entries(lands).map(([suit, { sky, ink, scenery }]) => (
        <g key={suit}>
          <Face name={suit} sky={sky}>
            <Radiant suit={suit} fill={ink} />
            {scenery}
          </Face>
          {["juggler", "cloud"].map((card) => (
            <Face key={card} name={`${card}-${suit}`} sky={sky}>
              {scenery}
              <use href={`#figure-${card}`} />
            </Face>
          ))}
        </g>
      ))}
    </>
  );
}

function WizardFace() {
  return (
    <Face name="wizard" sky={["#24104f", "#6d35bd"]}>
      <g fill={GOLD} opacity="0.13">
        {around(14).map((angle) => (
          <path key={angle} d="M55 84l-9-120h18z" transform={`rotate(${angle} 55 84)`} />
        ))}
      </g>
      <path
        d={spark(83, 22, 7) + spark(68, 14, 2.5) + spark(16, 56, 5) + spark(88, 62, 3) + spark(14, 120, 3)}
        fill={GOLD}
      />
      <g id="figure-wizard">
        <path d="M14 140q4-30 30-34h22q26 4 30 34z" fill="#1d0c42" />
        <ellipse cx="55" cy="95" rx="15" ry="14" fill="#f3c9a2" />
        <path d="M37 92c3 9 10 10 18 7 8 3 15 2 18-7 4 20-6 32-18 43-12-11-22-23-18-43z" fill={IVORY} />
        <path d="M44 108q8 0 11-6 3 6 11 6" fill="none" stroke="#cdbfe0" stroke-width="1.6" stroke-linecap="round" />
        <ellipse cx="55" cy="98" rx="4" ry="3.4" fill="#e8a983" />
        <use href="#emblem-wizard" x="24" y="34" width="62" height="62" fill={GOLD} />
      </g>
    </Face>
  );
}

function JesterFace() {
  return (
    <Face name="jester" sky={["#f7ecdc", "#ec9fc955"]}>
      <pattern id="harlequin" width="18" height="28" patternUnits="userSpaceOnUse" x="5">
        <path d="M9 0l9 14-9 14-9-14z" fill="#b03274" opacity="0.09" />
      </pattern>
      <rect width="100" height="140" fill="url(#harlequin)" />
      <g id="figure-jester">
        <path d="M54 108l-30 12 14 3-5 12 15-6 6 11 6-11 15 6-5-12 14-3z" fill="#17808a" />
        <circle cx="54" cy="99" r="17" fill="#fffdf7" stroke="#3c2350" stroke-width="1.5" />
        <path
          d="M44 99q3-3 6 0M58 99q3-3 6 0M46 106q8 8 16 0"
          fill="none"
          stroke="#3c2350"
          stroke-width="1.8"
          stroke-linecap="round"
        />
        <path d="M42 88C42 68 48 50 62 42c-2 14 4 28 5 46z" fill="#eeb033" />
        <path d="M54 88C48 62 22 54 14 78c12-6 20-2 23 12z" fill="#b03274" />
        <path d="M54 88c6-26 28-32 36-10-10-5-17-1-19 12z" fill="#17808a" />
        <path d="M36 86q18-7 36 0v7q-18-6-36 0z" fill="#3c2350" />
        <g fill="#eeb033" stroke="#3c2350" stroke-width="1.2">
          <circle cx="14" cy="81" r="4" />
          <circle cx="63" cy="40" r="4" />
          <circle cx="89" cy="81" r="4" />
        </g>
      </g>
    </Face>
  );
}

function Back() {
  return (
    <Face name="back" sky={["#2b1a63", "#1b1044"]}>
      <g fill="none" stroke={GOLD} opacity="0.7">
        <rect x="9" y="9" width="82" height="122" rx="3" />
        <circle cx="50" cy="70" r="29" />
      </g>
      <path d={spark(50, 70, 24) + spark(50, 24, 7) + spark(50, 116, 7)} fill={GOLD} />
    </Face>
  );
}

/** The faint emblem on the table's cloth. */
export function Sigil() {
  return (
    <svg class="sigil" viewBox="-100 -100 200 200" aria-hidden="true">
      <g fill="none">
        <circle r="98" />
        <circle r="94" stroke-width="0.5" />
        <circle r="60" stroke-width="0.5" />
      </g>
      <g stroke="none">
        <path d={spark(0, 0, 52)} />
        {["red", "blue", "green", "yellow"].map((suit, index) => (
          <g key={suit} transform={`rotate(${45 + 90 * index})`}>
            <use href={`#emblem-${suit}`} x="-11" y="-88" width="22" height="22" />
            <path d={spark(0, -77, 6)} transform="rotate(45)" />
          </g>
        ))}
      </g>
    </svg>
  );
}
