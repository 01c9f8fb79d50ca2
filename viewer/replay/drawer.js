/** @typedef {{left: number, top: number, width: number, height: number}} Bounds */

/**
 * What is being drawn. All drawing is in pixels; `camera` converts.
 * @typedef {object} Scene
 * @property {Pen} pen
 * @property {Camera} camera
 * @property {Frame} frame
 * @property {Spot[]} spots Where each agent is drawn, and then a coordinator with a place.
 * @property {number} radius Of an agent.
 */

/**
 * How a domain looks. The script in its registration sets `makeDrawer`.
 * @typedef {object} Drawer
 * @property {Bounds} bounds In the world's units.
 * @property {boolean} yUp
 * @property {number} agentSize An agent's radius in the world's units.
 * @property {number} ticksPerSecond The speed to start with.
 * @property {string} key Explains the picture.
 * @property {(scene: Scene) => void} ground What lies below messages and agents.
 * @property {(scene: Scene, agent: number) => void} view What the selected agent sees.
 * @property {(scene: Scene, agent: number) => void} outline Adds the agent's shape to the path.
 * @property {(frame: Frame, agent: number) => string} colour
 * @property {(frame: Frame) => [string, Content][]} worldFacts
 * @property {(frame: Frame, agent: number) => [string, Content][]} sightFacts
 * @property {(frame: Frame) => Float32Array} [locate] Reads the positions from the state, for
 *   recordings of release 0.1.0, which hold none.
 * @property {(frame: Frame, agent: number, action: Float32Array) => string} actionText
 */

/** @type {(trial: Trial) => Drawer} */
let makeDrawer = (trial) => ({
  ...plainDrawer(visitedBounds(trial)),
  ...(trial.placeless && { key: "The agents have no positions, and are drawn in a ring." }),
  // These grow with a live trial.
  get bounds() {
    return visitedBounds(trial);
  },
  get agentSize() {
    return plainDrawer(this.bounds).agentSize;
  },
  ground: (scene) => plainDrawer(visitedBounds(trial)).ground(scene),
});

/** @param {number} count */
function ringOf(count) {
  const angles = upTo(count).map((place) => (2 * Math.PI * place) / count);
  return Float32Array.from(angles.flatMap((angle) => [Math.sin(angle), Math.cos(angle)]));
}

/** @param {Float32Array} numbers */
function numbersText(numbers) {
  const shown = Array.from(numbers.subarray(0, 24), formatNumber).join(", ");
  return `[${shown}${numbers.length > 24 ? ", …" : ""}]`;
}

/**
 * Everywhere that an agent has been, with a margin.
 * @param {Trial} trial
 * @returns {Bounds}
 */
function visitedBounds(trial) {
  const [low, high] = trial.placeless ? [[-1, -1], [1, 1]] : [trial.lowest, trial.highest];
  const [width, height] = [high[0] - low[0], high[1] - low[1]];
  const margin = Math.max(width, height) / 16 || 1;
  return {
    left: low[0] - margin,
    top: low[1] - margin,
    width: width + 2 * margin,
    height: height + 2 * margin,
  };
}

/**
 * For a domain of which only the agents' positions are known.
 * @param {Bounds} bounds
 * @returns {Drawer}
 */
function plainDrawer(bounds) {
  return {
    bounds,
    yUp: true,
    agentSize: Math.max(bounds.width, bounds.height) / 80,
    ticksPerSecond: 5,
    key: "Each disc is an agent.",
    ground({ pen, camera }) {
      pen.fillStyle = "#f5f6f8";
      pen.fillRect(...camera.rectangle(bounds));
    },
    view() {},
    outline: ({ pen, spots, radius }, agent) => traceCircle(pen, spots[agent], radius),
    colour: () => COLOURS.blue,
    worldFacts: (frame) => [["State", numbersText(frame.state)]],
    sightFacts: (frame, agent) => [["Observes", numbersText(frame.observations(agent))]],
    actionText: (_frame, _agent, action) => numbersText(action),
  };
}

/**
 * Each agent's way over the last few ticks.
 * @param {Scene} scene
 * @param {Trial} trial
 * @param {number} since No trail starts before this tick.
 */
function drawTrails({ pen, camera, frame, spots, radius }, trial, since = 0) {
  const trailTicks = 8;
  const oldest = Math.max(frame.tick - trailTicks, trial.first, since);
  // Broad and faint, so that nobody takes one for a message.
  setStroke(pen, "rgb(0 114 178 / 11%)", Math.min(1.2 * radius, 5));
  pen.lineJoin = "round";
  spots.slice(0, trial.agents).forEach((spot, agent) => {
    if (!camera.shows(spot, 0)) return;
    pen.beginPath();
    pen.moveTo(spot.x, spot.y);
    for (let tick = frame.tick; tick >= oldest; tick--) {
      const { positions } = trial.frame(tick);
      const { x, y } = camera.spot(positions[2 * agent], positions[2 * agent + 1]);
      pen.lineTo(x, y);
    }
    pen.stroke();
  });
}
