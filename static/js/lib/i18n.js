// Text for visitors and participants, in the page's language. Mark whole sentences, as in Python.

/** @typedef {Record<string, string | number | string[]>} Values */

const { lang, dir, dataset } = document.documentElement;
// The digits are those of the server's numbers, and of the keys.
const LOCALE = `${lang === "en" ? "en-GB" : lang}-u-nu-latn`;

/** No cookie remembers a chosen language, so the address of each page passes it on. @param {string} address */
export const keepLanguage = (address) =>
  "chosen" in dataset ? address.replace(/(?=#)|$/, `${address.includes("?") ? "&" : "?"}lang=${lang}`) : address;

/**
 * `plurals` has the number of the plural form for each count under 200; the forms repeat from 100 on.
 * @type {{forms: Record<string, string[] | undefined>, plurals: string, decimal?: string}}
 */
const { forms, plurals, decimal } = JSON.parse(document.querySelector("#messages")?.textContent ?? '{"forms": {}}');

/** For a number that is written in every frame, where `number` is too slow. */
export const decimalMark = decimal ?? ".";

/** @param {number} value @param {number} [decimals] The most to show. */
export const number = (value, decimals = 3) =>
  (Number(value.toFixed(decimals)) + 0).toLocaleString(LOCALE, { maximumFractionDigits: decimals }).replace("-", "−");

/** @param {string} day @param {string} [timeZone] */
export const longDate = (day, timeZone) => new Date(day).toLocaleDateString(LOCALE, { dateStyle: "long", timeZone });

/** Text that runs the other way must not reorder the sentence around it. @param {string} text */
const isolated = (text) => (dir === "rtl" ? `\u2068${text}\u2069` : text);

/**
 * @template Other
 * @param {string} text
 * @param {Record<string, Values[string] | Other>} values
 */
function pieces(text, values) {
  return text.split(/\{(\w+)\}/).map((piece, at) => {
    if (at % 2 === 0) return piece;
    const value = values[piece];
    if (typeof value === "string") return isolated(value);
    if (typeof value === "number") return number(value);
    return Array.isArray(value) ? new Intl.ListFormat(LOCALE).format(value.map(isolated)) : value;
  });
}

/** Each `{name}` in the text stands for a value. @param {string} text @param {Values} [values] */
export const _ = (text, values = {}) => pieces(forms[text]?.[0] ?? text, values).join("");

/**
 * As `_`, for a sentence with elements among its values: children for `append`.
 * @param {string} text
 * @param {Record<string, Values[string] | Node>} values
 * @returns {(Node | string)[]}
 */
export const _nodes = (text, values) => pieces(forms[text]?.[0] ?? text, values);

/**
 * A text that depends on a count, which is its value `{n}`.
 * @param {string} one
 * @param {string} several
 * @param {number} n
 * @param {Values} [values]
 */
export function ngettext(one, several, n, values = {}) {
  const text = forms[one]?.[Number(plurals[n < 200 ? n : 100 + (n % 100)])] ?? (n === 1 ? one : several);
  return pieces(text, { ...values, n }).join("");
}
