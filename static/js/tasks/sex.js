// Female or male? In the browser, that is a rating on two steps.

export * from "./rating.js";
