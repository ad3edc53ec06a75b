// Moves the refusal of a form that the server has drawn again to the field that it is about.

import { ApiError } from "../lib/api.js";
import { find } from "../lib/dom.js";
import { showProblems } from "../lib/problems.js";

const notice = find("[data-field]", HTMLElement);
const form = notice.closest("form") ?? [...document.forms].find((each) => each.action === location.href);
if (form) notice.textContent = showProblems(form, new ApiError(notice.textContent ?? "", 422, notice.dataset.field));
