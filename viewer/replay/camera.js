/** Which part of the world the map shows. */
class Camera {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Drawer} drawer
   */
  constructor(canvas, drawer) {
    this.canvas = canvas;
    this.drawer = drawer;
    this.bounds = drawer.bounds;
    /** Until the user moves it, it follows the drawer's bounds. */
    this.moved = false;
    this.down = drawer.yUp ? -1 : 1;
    this.zoom = 1;
    this.centre = { x: 0, y: 0 };
    /** The canvas's middle. */
    this.middle = { x: 0, y: 0 };
    /** Pixels to a unit of the world. */
    this.scale = 1;
    this.measure();
  }

  measure() {
    if (!this.moved) {
      this.bounds = this.drawer.bounds;
      const { left, top, width, height } = this.bounds;
      this.centre = { x: left + width / 2, y: top + height / 2 };
    }
    const margin = 14;
    this.middle = { x: this.canvas.clientWidth / 2, y: this.canvas.clientHeight / 2 };
    const across = (this.middle.x - margin) / this.bounds.width;
    const along = (this.middle.y - margin) / this.bounds.height;
    this.scale = Math.max(2 * Math.min(across, along), 1e-6) * this.zoom;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Spot}
   */
  spot(x, y) {
    return {
      x: this.middle.x + (x - this.centre.x) * this.scale,
      y: this.middle.y + (y - this.centre.y) * this.scale * this.down,
    };
  }

  /**
   * @param {Bounds} bounds
   * @returns {[number, number, number, number]} As `fillRect` takes them.
   */
  rectangle({ left, top, width, height }) {
    const corner = this.spot(left, this.down > 0 ? top : top + height);
    return [corner.x, corner.y, width * this.scale, height * this.scale];
  }

  /**
   * @param {Spot} spot
   * @param {number} reach How far from the spot something is drawn.
   */
  shows({ x, y }, reach) {
    const { middle } = this;
    return Math.abs(x - middle.x) <= middle.x + reach && Math.abs(y - middle.y) <= middle.y + reach;
  }

  /**
   * Moves the picture by so many pixels.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.moved = true;
    this.centre.x -= dx / this.scale;
    this.centre.y -= (dy / this.scale) * this.down;
  }

  /**
   * @param {number} factor
   * @param {Spot} anchor Stays where it is.
   */
  magnify(factor, anchor = this.middle) {
    const [dx, dy] = [anchor.x - this.middle.x, anchor.y - this.middle.y];
    this.pan(-dx, -dy);
    this.zoom = Math.min(Math.max(this.zoom * factor, 0.5), 1000);
    this.measure();
    this.pan(dx, dy);
  }
}
