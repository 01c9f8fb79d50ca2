/**
 * The agents, grouped by position.
 * @param {Float32Array} positions
 */
function crowdsOf(positions) {
  const crowds = groupedBy(
    upTo(positions.length / 2),
    (agent) => `${positions[2 * agent]} ${positions[2 * agent + 1]}`,
  );
  return [...crowds.values()];
}

/**
 * Offsets, in radii, that pull apart the agents who share a position.
 * @param {Float32Array} positions
 * @returns {Spot[]}
 */
function crowdOffsets(positions) {
  const offsets = upTo(positions.length / 2).map(() => ({ x: 0, y: 0 }));
  for (const crowd of crowdsOf(positions)) {
    if (crowd.length === 1) continue;
    const ring = Math.min(1.05 / Math.sin(Math.PI / crowd.length), 3);
    crowd.forEach((agent, place) => {
      const angle = (2 * Math.PI * place) / crowd.length;
      offsets[agent] = { x: ring * Math.cos(angle), y: ring * Math.sin(angle) };
    });
  }
  return offsets;
}

/**
 * @typedef {object} Focus
 * @property {number | null} selected
 * @property {Link[]} links
 * @property {boolean} whole Whether they are all there are, and not a sample.
 * @property {Set<number>} audible Whom the selected agent can hear.
 */

/** The map: the world, its agents and their messages. */
class Stage {
  /**
   * @param {Film} film
   * @param {Drawer} drawer
   */
  constructor(film, drawer) {
    this.film = film;
    this.drawer = drawer;
    this.canvas = byId("map", HTMLCanvasElement);
    this.camera = new Camera(this.canvas, drawer);
    /** @type {Spot[]} */
    this.spots = [];
  }

  /**
   * @param {number} time A tick, and the share of the way to the next.
   * @param {Focus} focus
   * @param {number} density
   * @returns {boolean} Whether all the links were drawn.
   */
  draw(time, { selected, links, audible }, density) {
    const { camera, drawer } = this;
    const pen = freshPen(this.canvas, density);
    camera.measure();
    const frame = this.film.frame(Math.floor(time));
    const radius = Math.min(Math.max(drawer.agentSize * camera.scale, 3), 11);
    this.spots = this.place(time, radius);
    const scene = { pen, camera, frame, spots: this.spots, radius };
    drawer.ground(scene);
    if (selected !== null) this.drawSelection(scene, selected);
    const whole = drawLinks(scene, links);
    const absences = this.film.absences(frame.tick);
    this.spots.forEach((spot, agent) => {
      pen.globalAlpha = selected === null || agent === selected || audible.has(agent) ? 1 : 0.55;
      if (camera.shows(spot, radius))
        this.drawAgent(scene, agent, absences[agent] !== ABSENCE.none);
    });
    pen.globalAlpha = 1;
    return whole;
  }

  /**
   * @param {number} time
   * @param {number} radius
   */
  place(time, radius) {
    /** @param {number} tick */
    const spotsAt = (tick) => {
      const { positions } = this.film.frame(tick);
      return crowdOffsets(positions).map((offset, agent) => {
        const { x, y } = this.camera.spot(positions[2 * agent], positions[2 * agent + 1]);
        return { x: x + offset.x * radius, y: y + offset.y * radius };
      });
    };
    const [before, share] = [spotsAt(Math.floor(time)), time % 1];
    if (share === 0) return before;
    return spotsAt(Math.ceil(time)).map(({ x, y }, agent) => ({
      x: before[agent].x + (x - before[agent].x) * share,
      y: before[agent].y + (y - before[agent].y) * share,
    }));
  }

  /**
   * @param {Scene} scene
   * @param {number} agent
   */
  drawSelection(scene, agent) {
    const { pen, frame, spots, radius } = scene;
    if (this.film.step(frame.tick)?.absences[agent] === ABSENCE.none)
      this.drawer.view(scene, agent);
    pen.beginPath();
    traceCircle(pen, spots[agent], radius + 4);
    strokePath(pen, COLOURS.black, 2);
  }

  /**
   * @param {Scene} scene
   * @param {number} agent
   * @param {boolean} absent
   */
  drawAgent(scene, agent, absent) {
    const { pen, frame, spots, radius } = scene;
    const { x, y } = spots[agent];
    pen.beginPath();
    this.drawer.outline(scene, agent);
    fillPath(pen, absent ? "#c4cad2" : this.drawer.colour(frame, agent));
    strokePath(pen, "white", 1);
    if (absent) {
      pen.beginPath();
      traceLine(pen, { x: x - radius, y: y - radius }, { x: x + radius, y: y + radius });
      traceLine(pen, { x: x - radius, y: y + radius }, { x: x + radius, y: y - radius });
      strokePath(pen, COLOURS.black, 2);
    } else if (radius >= 8) {
      pen.globalAlpha = 1;
      drawLabel(pen, `${agent}`, spots[agent], agent < 100 ? 1.1 * radius : 0.8 * radius, "white");
    }
  }

  /**
   * @param {Spot} pointer
   * @returns {number | null}
   */
  agentAt(pointer) {
    const distances = this.spots.map(({ x, y }) => Math.hypot(x - pointer.x, y - pointer.y));
    const nearest = distances.reduce((a, b) => Math.min(a, b));
    return nearest <= 14 ? distances.indexOf(nearest) : null;
  }

  /**
   * The part of the map that shows the world, on white.
   * @param {(picture: Blob) => void} take
   */
  snapshot(take) {
    const density = this.canvas.width / this.canvas.clientWidth;
    const margin = 12 * density;
    const [x, y, width, height] = this.camera
      .rectangle(this.drawer.bounds)
      .map((pixels) => pixels * density);
    const [left, top] = [Math.max(x - margin, 0), Math.max(y - margin, 0)];
    const copy = element("canvas", {
      width: Math.max(Math.min(x + width + margin, this.canvas.width) - left, 1),
      height: Math.max(Math.min(y + height + margin, this.canvas.height) - top, 1),
    });
    const pen = penOf(copy);
    pen.fillStyle = "white";
    pen.fillRect(0, 0, copy.width, copy.height);
    pen.drawImage(this.canvas, -Math.round(left), -Math.round(top));
    copy.toBlob((picture) => picture && take(picture));
  }
}
