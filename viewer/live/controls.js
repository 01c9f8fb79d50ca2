/** @typedef {{host: string, pid: number, state: string}} ProcessState */

/**
 * While the world runs, its controls replace those of a replay.
 * @param {boolean} live
 */
function showLiveControls(live) {
  for (const id of ["pause", "step", "pace", "follow"]) byId(id, HTMLElement).hidden = !live;
  for (const id of ["play", "speed"]) byId(id, HTMLElement).hidden = live;
  byId("trial-picker", HTMLElement).hidden = true;
  byId("world-controls", HTMLElement).hidden = false;
  if (!live) byId("process-list", HTMLElement).hidden = true;
}

/** Pause, step and pace. They show what the world says, since other pages may steer it too. */
class WorldControls {
  constructor() {
    this.paused = false;
    this.pace = NaN;
    this.picker = byId("pace", HTMLSelectElement);
    this.picker.onchange = () => tellWorld(`pace/${this.picker.value}`);
    byId("pause", HTMLElement).onclick = () => tellWorld(this.paused ? "resume" : "pause");
    byId("step", HTMLElement).onclick = () => tellWorld("step");
  }

  /**
   * @param {WorldStatus} status
   * @param {boolean} started
   */
  show({ paused, pace }, started) {
    this.paused = paused;
    setText(byId("pause", HTMLElement), paused ? "Resume" : "Pause");
    const state = started ? "Running" : "Waiting for the team";
    setText(byId("world-state", HTMLElement), paused ? "Paused" : state);
    if (pace === this.pace) return;
    this.pace = pace;
    const paces = [...new Set([...SPEEDS, pace || 1])].sort((a, b) => a - b);
    this.picker.replaceChildren(...paces.map(speedOption), new Option("full speed", "0"));
    this.picker.value = `${pace}`;
  }
}

/**
 * Leaves unchanged text alone, as replacing it would swallow a click that has begun on it.
 * @param {Node} node
 * @param {string} text
 */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Each process with its host and state, and the buttons that kill it and let it return. */
class ProcessPanel {
  /** @param {ReplayData} data */
  constructor(data) {
    const agents = upTo(data.settings.agents);
    const slots = data.slots > agents.length ? [agents.length, ...agents] : agents;
    this.rows = slots.map((slot) => {
      const button = element("button");
      const row = { slot, host: new Text(), state: new Text(), button, killed: false };
      button.onclick = () => tellWorld(`${row.killed ? "restore" : "kill"}/${slot}`);
      return row;
    });
    const lines = this.rows.map((row) => [slotName(data, row.slot), row.host, row.state, row.button]);
    this.hint = element("p", { className: "faint" }, 'With on_fault = "continue" you can kill them.');
    fill("processes", table(["process", "host and pid", "state", ""], lines, 3), this.hint);
  }

  /** @param {WorldStatus} status */
  show({ processes, mayKill }) {
    byId("process-list", HTMLElement).hidden = processes.length === 0;
    this.hint.hidden = mayKill;
    for (const row of processes.length > 0 ? this.rows : []) {
      const { host, pid, state } = processes[row.slot];
      row.killed = state === "killed";
      setText(row.host, pid > 0 ? `${host} ${pid}` : host);
      setText(row.state, state);
      setText(row.button, row.killed ? "Let return" : "Kill");
      row.button.hidden = !mayKill;
    }
  }
}
