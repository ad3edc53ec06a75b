import { _ } from "../lib/i18n.js";

/** @type {Record<string, string>} */
export const MOTIONS = {
  left: _("Walks left"),
  right: _("Walks right"),
  clockwise: _("Turns clockwise"),
  anticlockwise: _("Turns anticlockwise"),
};
