// Text for visitors and participants, in the page's language. Mark whole sentences, as in Python.

/** @typedef {Record<string, string | number | string[]>} Values */

const { lang } = document.documentElement;
const LOCALE = lang === "en" ? "en-GB" : lang;

/**
 * `plurals` has the number of the plural form for each count under 200; the forms repeat from 100 on.
 * @type {{forms: Record<string, string[] | undefined>, plurals: string}}
 */
const { forms, plurals } = JSON.parse(document.querySelector("#messages")?.textContent ?? '{"forms": {}}');

/** @param {number} value @param {number} [decimals] The most to show. */
export const number = (value, decimals = 3) =>
  (Number(value.toFixed(decimals)) + 0).toLocaleString(LOCALE, { maximumFractionDigits: decimals }).replace("-", "−");

/**
 * @template Other
 * @param {string} text
 * @param {Record<string, Values[string] | Other>} values
 */
function pieces(text, values) {
  return text.split(/\{(\w+)\}/).map((piece, at) => {
    const value = at % 2 ? values[piece] : piece;
    if (typeof value === "number") return number(value);
    return Array.isArray(value) ? new Intl.ListFormat(LOCALE).format(value) : value;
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
