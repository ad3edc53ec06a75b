// Morphs are rated as recorded walkers are.

export * from "./rating.js";
