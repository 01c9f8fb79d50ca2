// The rows of floats are those of model/fire/views.h.

/** @typedef {{x: number, y: number, intensity: number, lost?: boolean}} Fire */

/**
 * @param {Float32Array} numbers Four for each fire.
 * @returns {Fire[]}
 */
function readFires(numbers) {
  return upTo(numbers.length / 4).map((fire) => ({
    x: numbers[4 * fire],
    y: numbers[4 * fire + 1],
    intensity: numbers[4 * fire + 2],
  }));
}

/** @param {Frame} frame */
function firesOf({ state }) {
  const fuel = state.subarray(2 + 4 * state[0] + 4 * state[1]);
  const fires = readFires(state.subarray(2, 2 + 4 * state[0]));
  return fires.map((fire, number) => ({ ...fire, lost: fuel[number] < 0 }));
}

/**
 * @param {Frame} frame
 * @param {number} agent
 */
function firesSeenBy(frame, agent) {
  return readFires(frame.observations(agent).subarray(4));
}

/**
 * @param {Frame} frame
 * @param {number} agent
 */
function hasFought({ state }, agent) {
  return state[2 + 4 * state[0] + 4 * agent + 3] !== 0;
}

/**
 * @param {Scene} scene
 * @param {Spot} cell
 * @param {number} margin In pixels.
 * @returns {[number, number, number, number]}
 */
function fireSquare({ camera }, cell, margin) {
  const { x, y } = camera.spot(cell.x, cell.y);
  const half = Math.max((camera.scale < 14 ? 0.5 : 0.46) * camera.scale, 1.75) + margin;
  return [x - half, y - half, 2 * half, 2 * half];
}

/** The light around a fire. It is drawn once, as a gradient for each of thousands would be slow. */
function makeGlow() {
  const canvas = element("canvas", { width: 64, height: 64 });
  const pen = penOf(canvas);
  const gradient = pen.createRadialGradient(32, 32, 0, 32, 32, 32);
  gradient.addColorStop(0, "rgb(255 110 0 / 70%)");
  gradient.addColorStop(0.45, "rgb(255 160 20 / 30%)");
  gradient.addColorStop(1, "rgb(255 190 40 / 0%)");
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, 64, 64);
  return canvas;
}

/**
 * Hotter is darker, which needs no sense of colour.
 * @param {Scene} scene
 * @param {Fire} fire One that burns.
 * @param {number} top The highest intensity.
 */
function drawFlames(scene, fire, top) {
  const { pen, camera } = scene;
  const heat = top > 1 ? (fire.intensity - 1) / (top - 1) : 0.5;
  pen.fillStyle = `hsl(${42 - 40 * heat} ${100 - 12 * heat}% ${56 - 14 * heat}%)`;
  pen.fillRect(...fireSquare(scene, fire, 0));
  if (camera.scale >= 14) {
    const size = Math.min(0.55 * camera.scale, 22);
    const ink = heat < 0.5 ? COLOURS.black : "white";
    drawLabel(pen, `${fire.intensity}`, camera.spot(fire.x, fire.y), size, ink);
  }
}

/**
 * @param {Scene} scene
 * @param {number} top The highest intensity.
 * @param {HTMLCanvasElement} glow
 */
function drawFires(scene, top, glow) {
  const { pen, camera, frame } = scene;
  const reach = Math.max(1.5 * camera.scale, 13);
  const fires = firesOf(frame).filter(({ x, y }) => camera.shows(camera.spot(x, y), reach));
  const burning = fires.filter((fire) => fire.intensity > 0);
  for (const fire of burning) {
    const { x, y } = camera.spot(fire.x, fire.y);
    const radius = reach * (0.6 + (0.4 * fire.intensity) / top);
    pen.drawImage(glow, x - radius, y - radius, 2 * radius, 2 * radius);
  }
  for (const fire of fires.filter(({ intensity }) => intensity === 0)) {
    pen.fillStyle = fire.lost ? "#33302e" : "#8fa9b8";
    pen.fillRect(...fireSquare(scene, fire, fire.lost ? 0 : -0.15 * camera.scale));
  }
  for (const fire of burning) drawFlames(scene, fire, top);
}

/** @param {Fire[]} fires */
function firesText(fires) {
  const burning = fires.filter((fire) => fire.intensity > 0);
  const lines = burning
    .slice(0, 4)
    .map(({ x, y, intensity }) => `intensity ${intensity} at (${x}, ${y})`);
  if (burning.length > lines.length) lines.push(`${burning.length - lines.length} more burning`);
  if (fires.length > burning.length)
    lines.push(`${counted(fires.length - burning.length, "fire")} out`);
  return lines.join("\n") || "no fire";
}

/** @type {Drawer["actionText"]} */
function fighterActionText(frame, agent, action) {
  const [dx, dy] = action.map((part) => Math.sign(part) * Math.round(Math.abs(part)));
  const [x, y] = [frame.positions[2 * agent] + dx, frame.positions[2 * agent + 1] + dy];
  const atFire = firesOf(frame).some((fire) => fire.x === x && fire.y === y);
  return dx === 0 && dy === 0 ? "wait" : `${atFire ? "fight the fire at" : "go to"} (${x}, ${y})`;
}

/** @param {Record<string, any>} settings */
function cityKey(settings) {
  return [
    "Squares are fires: redder and darker is hotter, grey is out.",
    settings["fire.fuel"] > 0 && "Black buildings are lost.",
    "Discs are fighters, dark after fighting.",
    settings["fire.scouts"] > 0 && "Triangles are scouts.",
    settings["fire.stations"]?.length > 0 && "Houses are stations.",
    "A selected one sees the tinted cells and the framed fires.",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {Trial} trial
 * @param {Frame} frame
 * @returns {Facts}
 */
function cityFacts({ data: { settings }, agents }, frame) {
  const fires = firesOf(frame);
  const burning = fires.filter((fire) => fire.intensity > 0);
  const heat = fires.reduce((sum, fire) => sum + fire.intensity, 0);
  const fighting = upTo(agents).filter((agent) => hasFought(frame, agent));
  /** @type {Facts} */
  const facts = [
    ["Fires burning", `${burning.length} of ${fires.length}, total intensity ${heat}`],
    ["Fighting", `${fighting.length} of ${agents - (settings["fire.scouts"] ?? 0)}`],
  ];
  const lost = fires.filter((fire) => fire.lost).length;
  return settings["fire.fuel"] > 0 ? [...facts, ["Buildings lost", `${lost}`]] : facts;
}

makeDrawer = (trial) => {
  const { settings } = trial.data;
  /** @type {CityScenery} */
  const scenery = trial.data.scenery;
  const city = new CityMap(scenery);
  const glow = makeGlow();
  const isScout = (/** @type {number} */ agent) => agent < settings["fire.scouts"];
  return {
    ...plainDrawer(city.bounds),
    yUp: false,
    agentSize: Math.min(0.3 + scenery.width / 300, 0.55),
    ticksPerSecond: trial.summary.ticks > 100 ? 5 : 2,
    key: cityKey(settings),
    ground(scene) {
      city.draw(scene);
      drawStations(scene, settings["fire.stations"] ?? []);
      drawFires(scene, scenery.topIntensity, glow);
      if (settings["fire.setting"] === "walking") drawTrails(scene, trial);
    },
    view(scene, agent) {
      const { pen, frame } = scene;
      drawSeenCells(scene, agent);
      for (const fire of firesSeenBy(frame, agent)) {
        if (fire.intensity > 0) drawFlames(scene, fire, scenery.topIntensity);
        setStroke(pen, COLOURS.black, scene.camera.scale < 8 ? 0.75 : 1.5);
        pen.strokeRect(...fireSquare(scene, fire, 1));
      }
    },
    outline({ pen, spots, radius }, agent) {
      if (isScout(agent)) tracePolygon(pen, spots[agent], 1.6 * radius, 3);
      else traceCircle(pen, spots[agent], radius);
    },
    colour(frame, agent) {
      if (isScout(agent)) return COLOURS.green;
      return hasFought(frame, agent) ? "#0b2f4f" : COLOURS.blue;
    },
    locate: ({ state }) => state.subarray(2 + 4 * state[0]).filter((_, index) => index % 4 < 2),
    worldFacts: (frame) => cityFacts(trial, frame),
    sightFacts: (frame, agent) => [["Sees", firesText(firesSeenBy(frame, agent))]],
    actionText: fighterActionText,
  };
};
