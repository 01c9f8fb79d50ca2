// The rows of floats are those of model/fire/views.h.

/** @typedef {{x: number, y: number, intensity: number}} Fire */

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
  return readFires(state.subarray(2, 2 + 4 * state[0]));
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
  const half = Math.max(0.44 * camera.scale, 4) + margin;
  return [x - half, y - half, 2 * half, 2 * half];
}

/**
 * Hotter is darker, which needs no sense of colour.
 * @param {Scene} scene
 * @param {Fire} fire
 * @param {number} top The highest intensity.
 */
function drawFire(scene, fire, top) {
  const { pen, camera } = scene;
  if (fire.intensity === 0) {
    pen.fillStyle = "#aab0b8";
    pen.fillRect(...fireSquare(scene, fire, -Math.max(0.2 * camera.scale, 1.5)));
    return;
  }
  const heat = top > 1 ? (fire.intensity - 1) / (top - 1) : 0.5;
  pen.fillStyle = `hsl(${44 - 42 * heat} ${100 - 20 * heat}% ${62 - 28 * heat}%)`;
  pen.fillRect(...fireSquare(scene, fire, 0));
  if (camera.scale >= 14) {
    const size = Math.min(0.55 * camera.scale, 22);
    const ink = heat < 0.5 ? COLOURS.black : "white";
    drawLabel(pen, `${fire.intensity}`, camera.spot(fire.x, fire.y), size, ink);
  }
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

makeDrawer = (film) => {
  /** @type {CityScenery} */
  const scenery = film.data.scenery;
  const city = new CityMap(scenery);
  return {
    ...plainDrawer(city.bounds),
    yUp: false,
    agentSize: 0.26,
    ticksPerSecond: film.trial.ticks > 100 ? 5 : 2,
    key:
      "Squares are fires: darker is hotter, grey is out. Discs are fighters, dark after fighting. " +
      "A selected fighter sees the tinted cells and the framed fires.",
    ground(scene) {
      city.draw(scene);
      for (const fire of firesOf(scene.frame)) drawFire(scene, fire, scenery.topIntensity);
    },
    view(scene, agent) {
      const { pen, frame } = scene;
      city.drawView(scene, frame.positions[2 * agent], frame.positions[2 * agent + 1]);
      for (const fire of firesSeenBy(frame, agent)) {
        drawFire(scene, fire, scenery.topIntensity);
        setStroke(pen, COLOURS.black, 1.5);
        pen.strokeRect(...fireSquare(scene, fire, 1));
      }
    },
    colour: (frame, agent) => (hasFought(frame, agent) ? "#0b2f4f" : COLOURS.blue),
    worldFacts(frame) {
      const fires = firesOf(frame);
      const burning = fires.filter((fire) => fire.intensity > 0);
      const heat = fires.reduce((sum, fire) => sum + fire.intensity, 0);
      const fighting = upTo(film.agents).filter((agent) => hasFought(frame, agent));
      return [
        ["Fires burning", `${burning.length} of ${fires.length}, total intensity ${heat}`],
        ["Fighting", `${fighting.length} of ${film.agents}`],
      ];
    },
    sightFacts: (frame, agent) => [["Sees", firesText(firesSeenBy(frame, agent))]],
    actionText: fighterActionText,
  };
};
