import { expect, test } from "vitest";
import { shortNames } from "./names";

test.each([
  ["Ann,Benedict,Merlin", "Ann,Bened…,Merlin"],
  ["Player 1,Player 2", "Pl…r 1,Pl…r 2"],
  ["Christian,Christina,Christine", "Ch…ian,Ch…ina,Ch…ine"],
  ["Alexander 1 xx,Alexander 2 xx,Alexandra 1 xx,Alexandra 2 xx", "Al 1,Al 2,Al 3,Al 4"],
  ["🇩🇪🇩🇪🇩🇪🇩🇪🇩🇪🇩🇪🇩🇪", "🇩🇪🇩🇪🇩🇪🇩🇪🇩🇪…"],
])("%s are shortened to %s", (names, short) => {
  expect(shortNames(names.split(",")).join()).toBe(short);
});
