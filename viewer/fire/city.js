/**
 * What world/fire/scenery.cpp writes.
 * @typedef {object} CityScenery
 * @property {number} width
 * @property {number} height
 * @property {string} ground A JSON list: runs of road and of buildings in turn, row by row.
 * @property {number} topIntensity
 * @property {{strips: string, from: number[]}[]} views Strips are a JSON list of dx, dy and width.
 */

/** The city's ground, and what can be seen from where. */
class CityMap {
  // As ImageData holds them: alpha, blue, green, red.
  static ROAD = 0xffffffff;
  static BUILDING = 0xffe9e5e2;

  /** @param {CityScenery} scenery */
  constructor({ width, height, ground, views }) {
    this.width = width;
    /** A cell's middle has whole coordinates. */
    this.bounds = { left: -0.5, top: -0.5, width, height };
    /** @type {Map<number, string>} */
    this.strips = new Map();
    for (const view of views) view.from.forEach((cell) => this.strips.set(cell, view.strips));

    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    let next = 0;
    /** @type {number[]} */
    const runs = JSON.parse(ground);
    runs.forEach((run, index) => {
      pixels.fill(index % 2 === 0 ? CityMap.ROAD : CityMap.BUILDING, next, (next += run));
    });
    this.picture = element("canvas", { width, height });
    penOf(this.picture).putImageData(image, 0, 0);
  }

  /** @param {Scene} scene */
  draw({ pen, camera }) {
    const frame = camera.rectangle(this.bounds);
    pen.imageSmoothingEnabled = camera.scale < 1;
    pen.drawImage(this.picture, ...frame);
    setStroke(pen, "#c4cad2", 1);
    pen.strokeRect(...frame);
  }

  /**
   * Tints the cells that show from one.
   * @param {Scene} scene
   * @param {number} x
   * @param {number} y
   */
  drawView({ pen, camera }, x, y) {
    /** @type {number[]} */
    const strips = JSON.parse(this.strips.get(y * this.width + x) ?? "[]");
    pen.beginPath();
    for (let strip = 0; strip < strips.length; strip += 3) {
      const [dx, dy, width] = strips.slice(strip, strip + 3);
      pen.rect(...camera.rectangle({ left: x + dx - 0.5, top: y + dy - 0.5, width, height: 1 }));
    }
    fillPath(pen, "rgb(86 180 233 / 25%)");
  }
}
