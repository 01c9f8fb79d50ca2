/** @param {Player} player */
function wireTransport(player) {
  const step = (/** @type {number} */ ticks) => () => player.seek(player.tick + ticks);
  byId("play", HTMLElement).onclick = () => player.toggle();
  byId("back", HTMLElement).onclick = step(-1);
  byId("forward", HTMLElement).onclick = step(1);
  player.scrubber.oninput = () => player.seek(player.scrubber.valueAsNumber);
  player.timeline.canvas.onclick = (event) => player.seek(player.timeline.tickAt(event.offsetX));
  const agents = byId("agent", HTMLSelectElement);
  agents.onchange = () => player.select(agents.value === "" ? null : Number(agents.value));

  /** @type {Record<string, () => void>} */
  const keys = {
    " ": () => byId(byId("play", HTMLElement).hidden ? "pause" : "play", HTMLElement).click(),
    ArrowLeft: step(-1),
    ArrowRight: step(1),
    Home: step(-Infinity),
    End: step(Infinity),
    Escape: () => player.select(null),
  };
  document.onkeydown = (event) => {
    const owners = event.key === " " ? "select, button, summary, aside input" : "select";
    const taken = document.activeElement?.matches(owners);
    if (taken || event.ctrlKey || event.altKey || event.metaKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  };
}

/** @param {Player} player */
function wireMap(player) {
  const { stage } = player;
  /** @param {MouseEvent} event */
  const spotOf = (event) => ({ x: event.offsetX, y: event.offsetY });
  /** @type {(factor: number, anchor?: Spot) => void} */
  const magnify = (factor, anchor) => {
    stage.camera.magnify(factor, anchor);
    player.draw();
  };
  const selectedSpot = () => (player.selected === null ? undefined : stage.spots[player.selected]);
  byId("zoom-in", HTMLElement).onclick = () => magnify(2, selectedSpot());
  byId("zoom-out", HTMLElement).onclick = () => magnify(0.5, selectedSpot());
  byId("save", HTMLElement).onclick = () => player.save();
  byId("fit", HTMLElement).onclick = () => {
    stage.camera = new Camera(stage.canvas, player.drawer);
    player.draw();
  };
  stage.canvas.onwheel = (event) => {
    event.preventDefault();
    magnify(Math.exp(-event.deltaY / 400), spotOf(event));
  };

  let [latest, dragged] = [{ x: 0, y: 0 }, 0];
  stage.canvas.onpointerdown = (event) => {
    stage.canvas.setPointerCapture(event.pointerId);
    [latest, dragged] = [spotOf(event), 0];
  };
  stage.canvas.onpointermove = (event) => {
    if (!stage.canvas.hasPointerCapture(event.pointerId)) return;
    const [dx, dy] = [event.offsetX - latest.x, event.offsetY - latest.y];
    [latest, dragged] = [spotOf(event), dragged + Math.hypot(dx, dy)];
    stage.camera.pan(dx, dy);
    player.draw();
  };
  stage.canvas.onclick = (event) => {
    if (dragged < 5) player.select(stage.agentAt(spotOf(event)));
  };
}
