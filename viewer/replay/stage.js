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
 * @property {Set<number>} [audible] Whom the selected agent can hear, if that is known.
 */

const COORDINATOR_COLOUR = "#6a3d9a";

/** @param {number} radius Of an agent. */
function coordinatorRadius(radius) {
  return Math.max(1.4 * radius, 10);
}

/**
 * The places that a slot's policy marked in this tick, each with its label.
 * @param {Scene} scene
 * @param {number} slot
 */
function drawMarks({ pen, camera, frame, spots }, slot) {
  const marks = frame.marks.filter((mark) => mark.slot === slot);
  for (const { x, y, label } of marks) {
    const spot = camera.spot(x, y);
    if (spots[slot] && marks.length <= 3) {
      pen.beginPath();
      traceLine(pen, spots[slot], spot);
      setStroke(pen, COORDINATOR_COLOUR, 1.5, [1, 3]);
      pen.stroke();
    }
    pen.beginPath();
    traceCircle(pen, spot, 7);
    strokePath(pen, "white", 4);
    strokePath(pen, COORDINATOR_COLOUR, 2);
    drawLabel(pen, label, { x: spot.x, y: spot.y - 17 }, 12, COORDINATOR_COLOUR, "white");
  }
}

/** The map: the world, its agents and their messages. */
class Stage {
  /**
   * @param {Trial} trial
   * @param {Drawer} drawer
   */
  constructor(trial, drawer) {
    this.styles = fateStyles(trial.data.fates);
    this.trial = trial;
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
    const frame = this.trial.frame(Math.floor(time));
    const radius = Math.min(Math.max(drawer.agentSize * camera.scale, 3.5), 11);
    this.spots = this.place(time, radius);
    const scene = { pen, camera, frame, spots: this.spots, radius };
    drawer.ground(scene);
    if (selected !== null && this.spots[selected]) this.drawSelection(scene, selected);
    const whole = drawLinks(scene, links, this.styles);
    this.spots.forEach((spot, slot) => {
      pen.globalAlpha = !audible || slot === selected || audible.has(slot) ? 1 : 0.55;
      if (camera.shows(spot, 3 * radius)) this.drawSlot(scene, slot);
    });
    pen.globalAlpha = 1;
    if (selected !== null) drawMarks(scene, selected);
    return whole;
  }

  /**
   * @param {number} time
   * @param {number} radius
   */
  place(time, radius) {
    /** @param {number} tick */
    const spotsAt = (tick) => {
      const { positions } = this.trial.frame(tick);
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
    const isAgent = agent < this.trial.agents;
    if (isAgent && frame.rewards.length > 0 && frame.absences[agent] === PRESENT) {
      this.drawer.view(scene, agent);
    }
    pen.beginPath();
    traceCircle(pen, spots[agent], (isAgent ? radius : coordinatorRadius(radius)) + 4);
    strokePath(pen, COLOURS.black, 2);
  }

  /**
   * @param {Scene} scene
   * @param {number} slot
   */
  drawSlot(scene, slot) {
    const { pen, frame, spots } = scene;
    const isAgent = slot < this.trial.agents;
    const radius = isAgent ? scene.radius : coordinatorRadius(scene.radius);
    const absent = frame.absences[slot] !== PRESENT;
    pen.beginPath();
    if (isAgent) this.drawer.outline(scene, slot);
    else tracePolygon(pen, spots[slot], radius, 6);
    const colour = isAgent ? this.drawer.colour(frame, slot) : COORDINATOR_COLOUR;
    fillPath(pen, absent ? "#c4cad2" : colour);
    strokePath(pen, "white", 1);
    if (absent) {
      pen.beginPath();
      traceCross(pen, spots[slot], isAgent ? radius : 0.7 * radius);
      strokePath(pen, COLOURS.black, Math.min(radius / 3, 2));
    } else if (radius >= 8) {
      pen.globalAlpha = 1;
      const size = isAgent && slot >= 100 ? 0.8 * radius : 1.1 * radius;
      drawLabel(pen, isAgent ? `${slot}` : "C", spots[slot], size, "white");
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
