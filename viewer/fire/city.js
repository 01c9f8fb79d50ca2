/**
 * What world/fire/scenery.cpp writes.
 * @typedef {object} CityScenery
 * @property {number} width
 * @property {number} height
 * @property {string} ground A JSON list: runs of road and of buildings in turn, row by row.
 * @property {number} topIntensity
 */

/** The city's ground. */
class CityMap {
  // As ImageData holds them: alpha, blue, green, red.
  static ROAD = 0xffffffff;
  static BUILDING = 0xffe2dcd8;

  /** @param {CityScenery} scenery */
  constructor({ width, height, ground }) {
    /** A cell's middle has whole coordinates. */
    this.bounds = { left: -0.5, top: -0.5, width, height };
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
    pen.imageSmoothingEnabled = camera.scale < 4;
    pen.drawImage(this.picture, ...frame);
    pen.imageSmoothingEnabled = true;
    setStroke(pen, "#c4cad2", 1);
    pen.strokeRect(...frame);
  }
}

/**
 * Tints the cells that an agent sees.
 * @param {Scene} scene
 * @param {number} agent
 */
function drawSeenCells({ pen, camera, frame }, agent) {
  const [x, y] = frame.positions.subarray(2 * agent);
  const strips = frame.views(agent);
  pen.beginPath();
  for (let strip = 0; strip < strips.length; strip += 3) {
    const [dx, dy, width] = strips.subarray(strip, strip + 3);
    pen.rect(...camera.rectangle({ left: x + dx - 0.5, top: y + dy - 0.5, width, height: 1 }));
  }
  fillPath(pen, "rgb(86 180 233 / 25%)");
}

/**
 * @param {Scene} scene
 * @param {[number, number][]} stations
 */
function drawStations({ pen, camera }, stations) {
  const half = Math.max(0.5 * camera.scale, 6);
  for (const { x, y } of stations.map((cell) => camera.spot(...cell))) {
    pen.beginPath();
    pen.moveTo(x - half, y + half);
    pen.lineTo(x - half, y - half / 3);
    pen.lineTo(x, y - 1.2 * half);
    pen.lineTo(x + half, y - half / 3);
    pen.lineTo(x + half, y + half);
    pen.closePath();
    fillPath(pen, "#d5e9f6");
    strokePath(pen, COLOURS.blue, 1.5);
  }
}
