/**
 * What holds for all the trials on a page; viewer/player_page.cpp writes it.
 * @typedef {object} ReplayData
 * @property {Record<string, any>} settings
 * @property {string} toml
 * @property {string} setting
 * @property {string} noun
 * @property {number} slots The agents, and the coordinator if there is one.
 * @property {boolean} orders Whether a coordinator gives orders that bypass the radio.
 * @property {string} metric
 * @property {string} curveLabel
 * @property {number} curveStride
 * @property {number} actionSize
 * @property {string[]} fates The name of each fate of a message.
 * @property {TrialSummary[]} trials Those whose frames are in the page; none if it is live.
 * @property {any} [scenery] Its `names`, if any, are the agents'.
 */

/**
 * @typedef {object} TrialSummary
 * @property {number} trial
 * @property {number} ticks How many were recorded.
 * @property {Result | null} result
 * @property {string} notice What a viewer should know before trusting the picture.
 */

/** @typedef {[number, number][]} Spans Of ticks, each up to but without its end. */

/** As `Absence` in model/trial.h. */
const ABSENCES = [
  { heading: "", state: "" },
  { heading: "Dead", state: "dead" },
  { heading: "No answer", state: "gave no answer" },
  { heading: "Crashed", state: "crashed" },
];
const PRESENT = 0;

/** A live trial forgets its oldest frames beyond this. */
const MOST_TRIAL_BYTES = 256 << 20;

/**
 * @param {Spans} spans
 * @param {number} tick
 */
function extendSpans(spans, tick) {
  const latest = spans.at(-1);
  if (latest?.[1] === tick) latest[1]++;
  else spans.push([tick, tick + 1]);
  return spans;
}

/** The consecutive frames of one trial. */
class Trial {
  /**
   * @param {ReplayData} data
   * @param {TrialSummary} summary
   */
  constructor(data, summary) {
    this.data = data;
    this.summary = summary;
    /** @type {number} */
    this.agents = data.settings.agents;
    /** @type {Frame[]} */
    this.frames = [];
    this.bytes = 0;
    /** Whether the frames came without positions. */
    this.placeless = false;
    /** Of all the positions so far: x and y. */
    this.lowest = [Infinity, Infinity];
    this.highest = [-Infinity, -Infinity];
    /** @type {number[]} By tick: the team's mean reward for that step. */
    this.rewards = [];
    /** @type {Map<number, Spans>} When each slot is absent. */
    this.outages = new Map();
    /** @type {Spans} */
    this.cuts = [];
  }

  get first() {
    return this.frames[0].tick;
  }

  get last() {
    return this.first + this.frames.length - 1;
  }

  /** @param {Frame} frame */
  add(frame) {
    this.frames.push(frame);
    this.bytes += frame.bytes;
    this.placeless = frame.positions.length === 0;
    this.include(frame.positions);
    if (frame.end) return;
    if (frame.tick > 0 && frame.rewards.length > 0) {
      this.rewards[frame.tick - 1] = frame.rewards.reduce((a, b) => a + b) / frame.rewards.length;
    }
    if (frame.cut) extendSpans(this.cuts, frame.tick);
    frame.absences.forEach((absence, slot) => {
      if (absence === PRESENT) return;
      this.outages.set(slot, extendSpans(this.outages.get(slot) ?? [], frame.tick));
    });
  }

  /** @param {Float32Array} places The x and y of each. */
  include(places) {
    places.forEach((place, index) => {
      this.lowest[index % 2] = Math.min(this.lowest[index % 2], place);
      this.highest[index % 2] = Math.max(this.highest[index % 2], place);
    });
  }

  forgetOldest() {
    while (this.bytes > MOST_TRIAL_BYTES && this.frames.length > 1) {
      this.bytes -= this.frames.shift()?.bytes ?? 0;
    }
  }

  /**
   * The frame nearest to the tick.
   * @param {number} tick
   */
  frame(tick) {
    return this.frames[Math.min(Math.max(tick, this.first), this.last) - this.first];
  }

  /** @param {number[]} slots */
  coordinatorFirst(slots) {
    return [...slots].sort((a, b) => Number(b === this.agents) - Number(a === this.agents));
  }

  /** @param {number} slot */
  name(slot) {
    return slotName(this.data, slot);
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

/**
 * @param {ReplayData} data
 * @param {number} slot
 */
function slotName({ settings, noun, scenery }, slot) {
  return slot === settings.agents ? "coordinator" : (scenery?.names?.[slot] ?? `${noun}_${slot}`);
}
