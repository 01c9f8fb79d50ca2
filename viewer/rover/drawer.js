// The rows of floats are those of model/rover/layout.h.

const QUADRANTS = ["Front left", "Back left", "Back right", "Front right"];
/** The corners of a rover's arrow: an angle from its heading, and a length in radii. */
const ARROW = [
  [0, 1.7],
  [2.3, 1.45],
  [Math.PI, 0.7],
  [-2.3, 1.45],
];

/** @param {Frame} frame */
function poisOf({ state }) {
  return upTo(state[1]).map((poi) => {
    const start = 2 + 4 * state[0] + 3 * poi;
    return { x: state[start], y: state[start + 1], value: state[start + 2] };
  });
}

/**
 * A rover that is down has no heading.
 * @param {Frame} frame
 * @param {number} agent
 */
function isDown({ state }, agent) {
  return state[2 + 4 * agent + 2] === 0 && state[2 + 4 * agent + 3] === 0;
}

/**
 * The heading as an angle on the screen, where y points down.
 * @param {Frame} frame
 * @param {number} agent
 */
function headingOf({ state }, agent) {
  return Math.atan2(-state[2 + 4 * agent + 3], state[2 + 4 * agent + 2]);
}

/**
 * @param {Scene} scene
 * @param {number} reach The distance from within which a POI counts in full.
 */
function drawPois({ pen, camera, frame }, reach) {
  const pois = poisOf(frame);
  const highest = pois.reduce((most, poi) => Math.max(most, poi.value), 0) || 1;
  for (const poi of pois) {
    const centre = camera.spot(poi.x, poi.y);
    if (!camera.shows(centre, reach * camera.scale)) continue;
    pen.beginPath();
    traceCircle(pen, centre, reach * camera.scale);
    fillPath(pen, "rgb(230 159 0 / 11%)");
    pen.beginPath();
    traceCircle(pen, centre, 1 + Math.min(camera.scale, 7) * Math.sqrt(poi.value / highest));
    fillPath(pen, COLOURS.orange);
  }
}

/**
 * A wedge for each sensor, whose area is its share of the strongest of its kind.
 * @param {Scene} scene
 * @param {number} agent
 */
function drawSensors({ pen, frame, spots }, agent) {
  const { x, y } = spots[agent];
  [COLOURS.orange, COLOURS.blue].forEach((colour, kind) => {
    const readings = frame.observations(agent).subarray(4 * kind, 4 * kind + 4);
    const strongest = Math.max(...readings) || 1;
    readings.forEach((reading, quadrant) => {
      const start = headingOf(frame, agent) - (quadrant * Math.PI) / 2;
      const length = 70 * Math.sqrt(Math.max(reading, 0) / strongest);
      pen.beginPath();
      pen.moveTo(x, y);
      pen.arc(x, y, length, start, start - Math.PI / 2, true);
      pen.closePath();
      fillPath(pen, `${colour}26`);
      strokePath(pen, colour, 1);
    });
  });
}

makeDrawer = (trial) => {
  const { "rover.size": size, "rover.speed": speed, "rover.coupling": crew } = trial.data.settings;
  const { "rover.min_distance": near, "rover.observation_radius": far } = trial.data.settings;
  const { "rover.episodic": episodic, "rover.period": period } = trial.data.settings;
  const reach = Math.min(near, far || near);
  /** @param {number} part */
  const clamped = (part) => formatNumber(Math.min(Math.max(part, -speed), speed));
  const bounds = { left: 0, top: 0, width: size, height: size };
  return {
    ...plainDrawer(bounds),
    agentSize: 0.9,
    ticksPerSecond: 10,
    key:
      "Arrows are rovers. Dots are POIs, sized by value; each counts in full with " +
      `${counted(crew, "rover")} in its halo. ` +
      "Wedges are a selected rover's sensors: orange for POIs, blue for rovers.",
    ground(scene) {
      const { pen, camera } = scene;
      pen.save();
      pen.beginPath();
      pen.rect(...camera.rectangle(bounds));
      strokePath(pen, "#aab0b8", 1);
      pen.clip();
      drawPois(scene, reach);
      pen.restore();
      const { tick } = scene.frame;
      drawTrails(scene, trial, episodic ? tick - (tick % period) : 0);
    },
    view: drawSensors,
    outline({ pen, frame, spots, radius }, agent) {
      const { x, y } = spots[agent];
      if (isDown(frame, agent)) return traceCircle(pen, { x, y }, radius);
      for (const [turn, length] of ARROW) {
        const angle = headingOf(frame, agent) + turn;
        pen.lineTo(x + radius * length * Math.cos(angle), y + radius * length * Math.sin(angle));
      }
      pen.closePath();
    },
    locate: ({ state }) => state.subarray(2, 2 + 4 * state[0]).filter((_, index) => index % 4 < 2),
    worldFacts: (frame) => [
      ["Field", `${formatNumber(size)} × ${formatNumber(size)}`],
      ["POIs", formatNumber(frame.state[1])],
    ],
    sightFacts: (frame, agent) =>
      QUADRANTS.map((name, quadrant) => {
        const readings = frame.observations(agent);
        const [pois, rovers] = [readings[quadrant], readings[4 + quadrant]].map(formatNumber);
        return [name, `POIs ${pois}, rovers ${rovers}`];
      }),
    actionText: (_frame, _agent, [forward, left]) =>
      `${clamped(forward)} forward, ${clamped(left)} left`,
  };
};
