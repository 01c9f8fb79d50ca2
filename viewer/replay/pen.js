/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{x: number, y: number}} Spot */

/** @param {HTMLCanvasElement} canvas */
function penOf(canvas) {
  return /** @type {Pen} */ (canvas.getContext("2d"));
}

/**
 * Gives a canvas one pixel for each of the screen's, and clears it.
 * @param {HTMLCanvasElement} canvas
 * @returns {Pen} It draws in CSS pixels.
 */
function freshPen(canvas, density = devicePixelRatio) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  if (canvas.width !== Math.round(width * density)) canvas.width = Math.round(width * density);
  if (canvas.height !== Math.round(height * density)) canvas.height = Math.round(height * density);
  const pen = penOf(canvas);
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}

/**
 * @param {Pen} pen
 * @param {Spot} centre
 * @param {number} radius
 */
function traceCircle(pen, centre, radius) {
  pen.arc(centre.x, centre.y, radius, 0, 2 * Math.PI);
}

/**
 * @param {Pen} pen
 * @param {Spot} from
 * @param {Spot} to
 */
function traceLine(pen, from, to) {
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
}

/**
 * @param {Pen} pen
 * @param {Spot} centre
 * @param {number} reach
 */
function traceCross(pen, { x, y }, reach) {
  traceLine(pen, { x: x - reach, y: y - reach }, { x: x + reach, y: y + reach });
  traceLine(pen, { x: x - reach, y: y + reach }, { x: x + reach, y: y - reach });
}

/**
 * A regular polygon with a corner at the top.
 * @param {Pen} pen
 * @param {Spot} centre
 * @param {number} radius
 * @param {number} corners
 */
function tracePolygon(pen, { x, y }, radius, corners) {
  for (const corner of upTo(corners)) {
    const angle = (2 * Math.PI * corner) / corners;
    pen.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
  }
  pen.closePath();
}

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} width
 * @param {number[]} dash
 */
function setStroke(pen, colour, width, dash = []) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.setLineDash(dash);
}

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} width
 */
function strokePath(pen, colour, width) {
  setStroke(pen, colour, width);
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {string} colour
 */
function fillPath(pen, colour) {
  pen.fillStyle = colour;
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {Spot} centre
 * @param {number} size
 * @param {string} colour
 * @param {string} [halo] A colour around the letters, to lift them off the ground.
 */
function drawLabel(pen, text, centre, size, colour, halo) {
  pen.font = `${Math.round(size)}px Arial, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  if (halo) {
    setStroke(pen, halo, 3);
    pen.lineJoin = "round";
    pen.strokeText(text, centre.x, centre.y + size / 14);
  }
  pen.fillStyle = colour;
  pen.fillText(text, centre.x, centre.y + size / 14);
}
