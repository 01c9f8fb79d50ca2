/**
 * @typedef {object} TrialData
 * @property {number} trial
 * @property {number} firstTick The tick of the first frame.
 * @property {number} ticks How many were recorded.
 * @property {{value: number, finished: boolean, degraded: boolean, digest: string,
 *   curve: number[]} | null} result Null if the recording was cut short.
 */

/**
 * What experiment/replay/replay_page.cpp writes.
 * @typedef {object} ReplayData
 * @property {Record<string, any>} settings
 * @property {string} toml
 * @property {string} setting
 * @property {string} noun
 * @property {boolean} coordinator
 * @property {string} metric
 * @property {string} curveLabel
 * @property {number} curveStride
 * @property {number} actionSize
 * @property {TrialData[]} trials
 * @property {any} [scenery]
 */

/**
 * @template {Float32Array | Uint32Array} Items
 * @typedef {(row: number) => Items} Rows
 */

/**
 * A trial before one of its steps. The frame after the last step has no inputs or percepts.
 * @typedef {object} Frame
 * @property {number} tick
 * @property {Float32Array} state
 * @property {Float32Array} positions x and y of each agent.
 * @property {Uint32Array} absences For each agent, then the coordinator.
 * @property {Uint32Array} sentBytes
 * @property {Float32Array} actions
 * @property {Rows<Float32Array>} observations
 * @property {Rows<Float32Array>} orders
 * @property {Float32Array} rewards
 * @property {Rows<Uint32Array>} links For each sender, pairs: first receiver, 8 * count + fate.
 */

const ABSENCE = { none: 0, planned: 1, missed: 2 };

/**
 * Reads what experiment/replay/frame.cpp writes.
 * @param {ArrayBuffer} buffer
 * @param {number} firstTick
 * @returns {Frame[]}
 */
function readFrames(buffer, firstTick) {
  const words = new Uint32Array(buffer);
  let next = 0;
  const integers = () => {
    const count = words[next++];
    return words.subarray(next, (next += count));
  };
  const floats = () => {
    const raw = integers();
    return new Float32Array(buffer, raw.byteOffset, raw.length);
  };
  /** @type {<Items extends Float32Array | Uint32Array>(read: () => Items) => Rows<Items>} */
  const rows = (read) => {
    const [ends, items] = [integers(), read()];
    return (row) => /** @type {typeof items} */ (items.subarray(ends[row - 1] ?? 0, ends[row]));
  };
  /** @type {Frame[]} */
  const frames = [];
  while (next < words.length) {
    frames.push({
      tick: firstTick + frames.length,
      state: floats(),
      positions: floats(),
      absences: integers(),
      sentBytes: integers(),
      actions: floats(),
      observations: rows(floats),
      orders: rows(floats),
      rewards: floats(),
      links: rows(integers),
    });
  }
  return frames;
}

/** One trial, unpacked. */
class Film {
  /**
   * @param {ReplayData} data
   * @param {TrialData} trial
   * @param {ArrayBuffer} buffer
   */
  constructor(data, trial, buffer) {
    this.data = data;
    this.trial = trial;
    this.frames = readFrames(buffer, trial.firstTick);
    this.first = trial.firstTick;
    this.last = this.first + this.frames.length - 1;
    /** @type {number} */
    this.agents = data.settings.agents;
  }

  /**
   * @param {number} tick
   * @returns {Frame | undefined} Nothing if no step of the film starts at that tick.
   */
  step(tick) {
    return tick < this.trial.ticks ? this.frames[tick - this.first] : undefined;
  }

  /** @param {number} tick */
  frame(tick) {
    return this.frames[Math.min(tick, this.last) - this.first];
  }

  /**
   * Those who miss the last step still count as absent after it.
   * @param {number} tick
   */
  absences(tick) {
    return this.frame(Math.min(tick, this.trial.ticks - 1)).absences;
  }

  /**
   * @param {number} tick
   * @returns {number[]} The agents, without the coordinator.
   */
  absentAgents(tick) {
    const absences = this.absences(tick);
    return upTo(this.agents).filter((agent) => absences[agent] !== ABSENCE.none);
  }

  /** @param {number[]} slots */
  coordinatorFirst(slots) {
    return [...slots].sort((a, b) => Number(b === this.agents) - Number(a === this.agents));
  }

  /** @param {number} slot */
  name(slot) {
    return slot === this.agents ? "coordinator" : `${this.data.noun}_${slot}`;
  }

  /**
   * Names the first few.
   * @param {number[]} slots
   */
  names(slots, most = 8) {
    const named = slots.slice(0, most).map((slot) => this.name(slot));
    const rest = slots.length > most ? ` and ${slots.length - most} more` : "";
    return named.join(", ") + rest || "nobody";
  }
}
