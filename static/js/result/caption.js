// The words of the GIF. The browser draws them, because it has the fonts and knows how each script joins and runs.

import { element } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { page } from "./opening.js";
import { isClear } from "./report.js";

const [MARGIN, NOTE_HEIGHT, LINE_HEIGHT, SMALLEST] = [18, 22, 1.25, 9];
// A line may end after a space, or after any character of a script that is written without spaces.
const BREAKS = /(\s+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])/u;

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {number} width */
function wrap(pen, text, width) {
  const lines = [""];
  for (const piece of text.split(BREAKS)) {
    const line = lines[lines.length - 1];
    if (line && piece.trim() && pen.measureText(line + piece).width > width) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trim());
}

/**
 * Writes a text as large as its box allows.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {{x: number, top: number, width: number, height: number, size: number, colour: string, align: CanvasTextAlign}} box
 */
function write(pen, text, { x, top, width, height, size, colour, align }) {
  const style = getComputedStyle(document.body);
  pen.font = `700 ${size}px ${style.fontFamily}`;
  const lines = wrap(pen, text, width);
  const fits = lines.length * size * LINE_HEIGHT <= height && lines.every((line) => pen.measureText(line).width <= width);
  if (!fits && size > SMALLEST) return write(pen, text, { x, top, width, height, size: size - 1, colour, align });
  Object.assign(pen, { fillStyle: style.getPropertyValue(colour), textAlign: align, textBaseline: "middle" });
  for (const [row, line] of lines.entries()) {
    // The isolate lets each text run in its own direction.
    pen.fillText(`\u2068${line}\u2069`, x, top + height / 2 + (row - (lines.length - 1) / 2) * size * LINE_HEIGHT, width);
  }
}

/** @param {import("./report.js").Report} report @returns {string} A PNG in base 64: the title above the labels. */
export function drawCaption(report) {
  const { width, title, labels } = page.caption;
  const canvas = element("canvas", { width: `${width}`, height: `${title + labels}` });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillRect(0, 0, canvas.width, canvas.height);
  const note = [page.simulated && _("Simulated data"), !isClear(report) && _("A first sketch: it could be chance")].filter(Boolean).join(" · ");
  const across = { x: width / 2, width: width - 2 * MARGIN, align: /** @type {const} */ ("center") };
  write(pen, report.attribute, { ...across, top: 8, height: title - NOTE_HEIGHT - 8, size: 36, colour: "--text" });
  write(pen, note, { ...across, top: title - NOTE_HEIGHT, height: NOTE_HEIGHT, size: 15, colour: "--muted" });
  const half = { top: title, width: width / 2 - 1.5 * MARGIN, height: labels - 8, size: 26 };
  write(pen, report.low_label, { ...half, x: MARGIN, colour: "--low", align: "left" });
  write(pen, report.high_label, { ...half, x: width - MARGIN, colour: "--high", align: "right" });
  return canvas.toDataURL().split(",")[1];
}
