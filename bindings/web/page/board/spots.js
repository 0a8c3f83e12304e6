// The spots of one of the engine's pictures.

const SVG = "http://www.w3.org/2000/svg";

/** All text in the engine's pictures is escaped, and they have no scripts.
 * @param {string} svg */
export const parsed = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;

/** @param {ParentNode | null} root @param {number | undefined} spot @returns {SVGRectElement | null} */
export const spotIn = (root, spot) => root?.querySelector(`rect[data-spot="${spot}"]`) ?? null;

/** @param {EventTarget | null} element */
export const numberOf = (element) =>
  element instanceof SVGRectElement && element.dataset.spot ? Number(element.dataset.spot) : undefined;

/** What a spot is called, without what is on it.
 * @param {ParentNode} root @param {number} spot */
export const nameIn = (root, spot) =>
  spotIn(root, spot)
    ?.getAttribute("aria-label")
    ?.split(/: |, from|, one/)[0] ?? "";

/** A move in words, from the names of its spots.
 * @param {string} svg @param {number[]} spots */
export function choiceInWords(svg, spots) {
  const root = parsed(svg);
  return `choose ${spots.map((spot) => nameIn(root, spot)).join(", then ")}`;
}

/** @param {SVGRectElement} rect */
export function boxOf(rect) {
  const [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map((own) => own.baseVal.value);
  return { x, y, width, height, middle: [x + width / 2, y + height / 2] };
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function drawn(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  return element;
}

/** Small signs in the rows of a cell.
 * @param {SVGRectElement} cell @param {string[]} signs */
export function pencilMarks(cell, signs) {
  const [{ x, y, width }, perRow] = [boxOf(cell), Math.max(3, Math.ceil(Math.sqrt(signs.length)))];
  const pitch = (0.9 * width) / perRow;
  return signs.map((sign, at) => {
    const place = {
      x: x + 0.05 * width + pitch * ((at % perRow) + 0.5),
      y: y + 0.05 * width + pitch * (Math.floor(at / perRow) + 0.88),
    };
    return Object.assign(drawn("text", { ...place, "font-size": 1.1 * pitch, class: "overlay pencil" }), {
      textContent: sign,
    });
  });
}

/** An arc from one spot to another. On a tall spot, such as a tube, it ends near the top.
 * @param {SVGRectElement} from @param {SVGRectElement} to */
export function arrow(from, to) {
  const [[ax, ay], [bx, by]] = [from, to]
    .map(boxOf)
    .map(({ middle, y, width, height }) => [middle[0], y + (height > 1.5 * width ? width / 4 : height / 2)]);
  const [size, length] = [boxOf(to).width / 4, Math.hypot(bx - ax, by - ay)];
  const bend = (Math.min(length / 4, 3 * size) / length) * (bx < ax ? -1 : 1);
  const [cx, cy] = [(ax + bx) / 2 + (by - ay) * bend, (ay + by) / 2 - (bx - ax) * bend];
  const angle = Math.atan2(by - cy, bx - cx);
  const [left, right] = [-0.5, 0.5].map(
    (turn) => `${bx - size * Math.cos(angle + turn)} ${by - size * Math.sin(angle + turn)}`,
  );
  const d = `M${ax} ${ay}Q${cx} ${cy} ${bx} ${by}M${left}L${bx} ${by}L${right}`;
  return drawn("path", { d, class: "overlay arrow", "stroke-width": size / 3.5 });
}

/** @type {Record<string, [number, number]>} */
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The spot that an arrow key leads to.
 * @param {SVGRectElement[]} spots @param {SVGRectElement} from @param {string} key */
export function neighbour(spots, from, key) {
  const [[x, y], way] = [boxOf(from).middle, WAYS[key]];
  const distances = spots.map(boxOf).map(({ middle: [u, v] }) => {
    const ahead = (u - x) * way[0] + (v - y) * way[1];
    return ahead > 1 ? ahead + 10 * Math.abs((u - x) * way[1] + (v - y) * way[0]) : Infinity;
  });
  const least = distances.reduce((a, b) => Math.min(a, b));
  return least < Infinity ? spots[distances.indexOf(least)] : from;
}
