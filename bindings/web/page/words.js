// Numbers and sentences as the page says them.

/** @param {string | number} whole */
export const grouped = (whole) => BigInt(whole).toLocaleString("en");

/** @param {string | number} whole @param {string} noun */
export const counted = (whole, noun) => `${grouped(whole)} ${String(whole) === "1" ? noun : plural(noun)}`;

/** @param {string} noun */
export const plural = (noun) => noun + (/(s|sh|ch|x)$/.test(noun) ? "es" : "s");

/** @param {number} seconds */
export const duration = (seconds) =>
  seconds < 1 ? `${(1000 * seconds).toFixed(1)} ms` : `${seconds.toFixed(2)} s`;

/** A description without the marks around code.
 * @param {string} text */
export const plain = (text) => text.replaceAll("`", "").replaceAll("\n", " ");

/** The engine words its messages as clauses. A name such as `r1c2` or `a.json` stays as it is.
 * @param {string} clause */
export const sentence = (clause) =>
  clause.replace(/^(?=[a-z]+ )./, (first) => first.toUpperCase()).replace(/(?<![.?!])$/, ".");
