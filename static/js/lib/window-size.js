// The least window that a study runs in.

import { _ } from "./i18n.js";

/**
 * Why this window will not do, or nothing.
 * @param {{min_screen_width?: number | null, min_screen_height?: number | null}} study
 */
export function windowProblem({ min_screen_width, min_screen_height }) {
  const [width, height] = [Math.max(min_screen_width ?? 0, innerWidth), Math.max(min_screen_height ?? 0, innerHeight)];
  if (width === innerWidth && height === innerHeight) return "";
  const sizes = { width, height, own_width: innerWidth, own_height: innerHeight };
  return _("This study needs a larger window: {width} × {height} pixels would do, and yours has {own_width} × {own_height}. Enlarge it, or use a larger screen.", sizes);
}
