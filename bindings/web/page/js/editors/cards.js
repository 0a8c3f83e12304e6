// Set: choose a value of each feature, and add the card.

import { box, button, choice, el, line } from "../dom.js";

/** The values that a usual feature has, whether or not the layout shows them all. */
const USUAL = [
  ["red", "green", "purple"],
  [1, 2, 3],
  ["oval", "diamond", "squiggle"],
  ["solid", "striped", "open"],
];
const NUMERALS = ["one", "two", "three"];
const GLYPHS = ["●◍○", "◆◈◇", "▰▨▱"];
const INKS = ["#d93636", "#1d8440", "#7d3cb5"];

/** @param {unknown} value */
function folded(value) {
  const word = String(value).toLowerCase();
  return String(NUMERALS.indexOf(word) + 1 || word);
}

/** The card's symbols, if it is a usual one, over its values.
 * @param {unknown[]} card @param {() => void} action @param {string} verb */
function face(card, action, verb) {
  const own = card.map(folded);
  const [colour, number, shape, shading] = USUAL.map((values) =>
    values.findIndex((value) => own.includes(String(value))),
  );
  const symbols = el("b", { ariaHidden: "true" }, GLYPHS[shape]?.[shading]?.repeat(number + 1));
  symbols.style.color = INKS[colour] ?? "";
  const drawn = button(symbols, action, { className: "set-card", ariaLabel: `${verb} ${card.join(" ")}` });
  drawn.append(...card.map((value) => el("span", {}, String(value))));
  return drawn;
}

/** @type {import("./index.js").Editor} */
export function cards(model, edit, redraw) {
  /** @type {{features: string[], cards: unknown[][]}} */
  const { features, cards } = model;
  const values = features.map((_, at) => {
    const own = [...new Set(cards.map((card) => card[at]))];
    const usual =
      own.length > 0
        ? USUAL.find((all) => own.every((value) => all.map(String).includes(folded(value))))
        : USUAL[at];
    const added = (usual ?? []).filter((value) => !own.map(folded).includes(String(value)));
    const isSpelt = NUMERALS.includes(String(own[0]).toLowerCase());
    const alike = added.map((value) => (isSpelt ? NUMERALS[Number(value) - 1] : value));
    return [...own, ...alike.map((value) => (typeof own[0] === "string" ? String(value) : value))];
  });
  if (cards.length > 100 || values.some((own) => own.length === 0 || own.length > 9)) return null;
  const next = values.map(([first]) => first);
  const choices = (/** @type {unknown[]} */ own, /** @type {number} */ at) =>
    el(
      "div",
      { className: "row", role: "group", ariaLabel: features[at] },
      ...own.map((value) =>
        choice(String(value), next[at] === value, () => redraw(() => (next[at] = value))),
      ),
    );
  return () => [
    line("note", "Choose a value from each row, and add the card. Tap a card to take it away."),
    ...values.map(choices),
    box(
      "row",
      button("Add this card", () => edit(() => cards.push([...next]))),
      button("Remove all", () => edit(() => cards.splice(0))),
    ),
    box("tubes", ...cards.map((card, at) => face(card, () => edit(() => cards.splice(at, 1)), "Remove"))),
  ];
}
