/** @type {Record<string, string>} */
export const MOTIONS = {
  left: "Walks left",
  right: "Walks right",
  clockwise: "Turns clockwise",
  anticlockwise: "Turns anticlockwise",
};
