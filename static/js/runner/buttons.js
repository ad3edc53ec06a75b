// Answering by button and by key. A double click or a held key acts once.

// Some phones report the second tap of a double tap as a click of its own.
const DOUBLE_TAP_MS = 300;

/** @type {{button?: HTMLElement, at: number}} */
let last = { at: 0 };

/**
 * @param {HTMLElement} button
 * @param {() => void} act
 * @param {AbortSignal} [signal]
 */
export function onPress(button, act, signal) {
  const press = (/** @type {MouseEvent} */ { detail, timeStamp }) => {
    const again = detail > 1 || (detail === 1 && last.button === button && timeStamp - last.at < DOUBLE_TAP_MS);
    last = { button, at: timeStamp };
    if (again) return;
    // A ring, because a flash of the background would take the text's contrast away.
    button.animate({ boxShadow: ["inset 0 0 0 3px #eef1f6"], offset: 0 }, 250);
    act();
  };
  button.addEventListener("click", press, { signal });
}

/**
 * @param {(event: KeyboardEvent) => HTMLElement | undefined} buttonFor The button that a key presses.
 * @param {AbortSignal} [signal]
 */
export function onKey(buttonFor, signal) {
  const press = (/** @type {KeyboardEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open], :is(input, textarea):focus:read-write")) return;
    const button = buttonFor(event);
    if (button || (event.repeat && event.key === "Enter")) event.preventDefault();
    if (!event.repeat) button?.click();
  };
  addEventListener("keydown", press, { signal });
}

/** By position too, because some layouts need Shift for digits or have other digits. @param {KeyboardEvent} event */
export const placeOfDigit = ({ key, code }) => (Number(key) || Number(code.match(/^Digit(\d)$/)?.[1])) - 1;

/**
 * @param {HTMLElement[]} buttons
 * @param {(event: KeyboardEvent) => number} placeOf The place among them of the button that a key presses.
 * @param {AbortSignal} signal
 * @returns {Promise<number>} The place of the one that was pressed.
 */
export function choose(buttons, placeOf, signal) {
  onKey((event) => buttons[placeOf(event)], signal);
  return new Promise((resolve) => buttons.forEach((button, place) => onPress(button, () => resolve(place), signal)));
}
