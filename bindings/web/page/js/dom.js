// Builds the page's elements. Text only ever becomes text nodes, so none can be taken for markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  return fill(element, ...children);
}

/**
 * Replaces what is in `parent`. The keyboard's focus stays on the control at the same place, or
 * else goes to the first.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const controls = () => [...parent.querySelectorAll("button, input, select, [tabindex]")];
  const focused = controls().findIndex((control) => control === document.activeElement);
  parent.replaceChildren(...children.filter((child) => child !== false && child != null));
  const successor =
    focused >= 0 && [controls()[focused], ...controls()].find((own) => own?.matches(":not(:disabled)"));
  if (successor instanceof HTMLElement || successor instanceof SVGElement)
    successor.focus({ preventScroll: true });
  return parent;
}

/** @param {string} className @param {Child[]} children */
export const box = (className, ...children) => el("div", { className }, ...children);

/** @param {string} className @param {Child[]} children */
export const line = (className, ...children) => el("p", { className }, ...children);

/** @param {Child} face @param {() => void} action @param {Partial<HTMLButtonElement>} properties */
export const button = (face, action, properties = {}) =>
  el("button", { type: "button", onclick: action, ...properties }, face);

/** One of several buttons, of which one is pressed.
 * @param {Child} face @param {boolean} isPressed @param {() => void} action */
export const choice = (face, isPressed, action) =>
  button(face, action, { className: "choice", ariaPressed: String(isPressed) });

/** @param {string} name @param {string[]} values @param {string} value @param {(value: string) => void} action */
export function menu(name, values, value, action) {
  const select = el(
    "select",
    { ariaLabel: name },
    ...values.map((own) => el("option", { selected: own === value }, own)),
  );
  select.onchange = () => action(select.value);
  return el("label", {}, name, select);
}

/** @param {string} name @param {number} value @param {[number, number]} range @param {(value: number) => void} action */
export function counter(name, value, [least, most], action) {
  const input = el("input", { type: "number", min: String(least), max: String(most), value: String(value) });
  input.onchange = () => action(Math.min(most, Math.max(least, Math.round(input.valueAsNumber) || least)));
  return el("label", {}, name, input);
}

/** @param {string} name @param {boolean} isOn @param {(isOn: boolean) => void} action */
export const tick = (name, isOn, action) =>
  el("label", {}, el("input", { type: "checkbox", checked: isOn, onchange: () => action(!isOn) }), name);

/** As an image, in which nothing can run.
 * @param {string} svg @param {string} alt */
export const picture = (svg, alt) =>
  el("img", { className: "picture", alt, src: `data:image/svg+xml,${encodeURIComponent(svg)}` });

/** @param {string} name @param {string} text */
export function save(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {unknown} error */
export const problem = (error) =>
  el("p", { className: "problem", role: "alert" }, error instanceof Error ? error.message : String(error));

/** Makes the elements one stop of the Tab key, and lets the arrows move among them.
 * @param {(HTMLElement | SVGElement)[]} cells @param {number} first */
export function roam(cells, first = 0) {
  /** @type {Record<string, [number, number]>} */
  const ways = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const centre = (/** @type {Element} */ cell) => {
    const { x, y, width, height } = cell.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  cells.forEach((cell, at) => {
    cell.tabIndex = at === first ? 0 : -1;
    cell.onfocus = () => cells.forEach((other) => (other.tabIndex = other === cell ? 0 : -1));
    cell.onkeydown = (event) => {
      const way = ways[event.key];
      if (!way) return;
      event.preventDefault();
      const [x, y] = centre(cell);
      const distances = cells.map(centre).map(([u, v]) => {
        const ahead = (u - x) * way[0] + (v - y) * way[1];
        return ahead > 1 ? ahead + 10 * Math.abs((u - x) * way[1] + (v - y) * way[0]) : Infinity;
      });
      const least = distances.reduce((a, b) => Math.min(a, b));
      if (least < Infinity) cells[distances.indexOf(least)].focus();
    };
  });
}
