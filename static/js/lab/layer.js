/** A square canvas centred on the stage. It has its own resolution, and CSS scales it to its size in degrees. */
export class Layer {
  /**
   * @param {number} widthDeg
   * @param {number} pixelsPerDeg
   */
  constructor(widthDeg, pixelsPerDeg) {
    this.pixelsPerDeg = pixelsPerDeg;
    this.size = Math.round(widthDeg * pixelsPerDeg);
    this.canvas = document.createElement("canvas");
    this.canvas.width = this.canvas.height = this.size;
    this.canvas.className = "lab-layer";
    this.canvas.style.setProperty("--width-deg", String(this.size / pixelsPerDeg));
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.context.setTransform(pixelsPerDeg, 0, 0, -pixelsPerDeg, this.size / 2, this.size / 2);
  }

  clear() {
    const width = this.size / this.pixelsPerDeg;
    this.context.clearRect(-width / 2, -width / 2, width, width);
  }
}

/** A layer that is drawn pixel by pixel. */
export class PixelLayer extends Layer {
  image = this.context.createImageData(this.size, this.size);
  pixels = new Uint32Array(this.image.data.buffer);

  flush() {
    this.context.putImageData(this.image, 0, 0);
  }
}
