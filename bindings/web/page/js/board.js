// A game's picture, whose spots can be touched.

import { fill, roam } from "./dom.js";

/**
 * @param {HTMLElement} stage
 * @param {string} svg The engine's, in which all text is escaped.
 * @param {number[]} hinted The spots to mark, of which the first is next.
 * @param {(spot: number) => void} [choose]
 */
export function board(stage, svg, hinted, choose) {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const spots = [...drawing.querySelectorAll("rect")].filter((rect) => rect.dataset.spot);
  for (const rect of spots) {
    const spot = Number(rect.dataset.spot);
    rect.classList.toggle("hinted", hinted.includes(spot));
    rect.classList.toggle("next", hinted[0] === spot);
    if (!choose) continue;
    rect.role = "button";
    rect.addEventListener("click", () => choose(spot));
    rect.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose(spot);
    });
  }
  if (choose) roam(spots);
  fill(stage, drawing);
}
