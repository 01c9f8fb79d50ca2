/** As `Fate` in model/radio.h, and one more for what has not arrived when the film ends. */
const FATE = { delivered: 0, range: 1, sight: 2, loss: 3, size: 4, dead: 5, cut: 6, flying: 7 };

/** How each fate is named and drawn. The dashes tell them apart without colour. */
const FATE_STYLES = [
  { label: "delivered", colour: COLOURS.blue, dash: [] },
  { label: "out of range", colour: COLOURS.grey, dash: [1, 4] },
  { label: "out of sight", colour: COLOURS.purple, dash: [5, 4] },
  { label: "lost", colour: COLOURS.vermilion, dash: [2, 3] },
  { label: "too large", colour: COLOURS.orange, dash: [8, 3, 2, 3] },
  { label: "receiver dead", colour: COLOURS.black, dash: [10, 4] },
  { label: "radio cut", colour: COLOURS.green, dash: [6, 2, 2, 2, 2, 2] },
  { label: "left in the air", colour: COLOURS.sky, dash: [] },
];

/**
 * What the radio would do with a broadcast at one receiver.
 * @param {Uint32Array} runs The sender's links.
 * @param {number} receiver
 */
function linkFate(runs, receiver) {
  let [low, high] = [0, runs.length / 2];
  while (low < high) {
    const middle = (low + high) >> 1;
    const first = runs[2 * middle];
    if (receiver < first) high = middle;
    else if (receiver >= first + (runs[2 * middle + 1] >> 3)) low = middle + 1;
    else return runs[2 * middle + 1] & 7;
  }
  return FATE.range;
}

/** What became of a film's messages. */
class Mail {
  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    /** @type {number} */
    this.transit = 1 + film.data.settings["radio.delay"];
    /** @type {number} */
    this.maxBytes = film.data.settings["radio.max_bytes"];
    /** By frame and fate: pairs of a broadcast and a receiver. */
    this.counts = film.frames.map((frame) => this.count(frame));
    let total = FATE_STYLES.map(() => 0);
    this.totals = this.counts.map((counts) => (total = total.map((sum, at) => sum + counts[at])));
  }

  /**
   * The fate, at each receiver, of what the sender broadcast in this frame.
   * @param {Frame} frame
   * @param {number} sender
   * @returns {(receiver: number) => number}
   */
  fates(frame, sender) {
    if (frame.sentBytes[sender] > this.maxBytes) return () => FATE.size;
    const runs = frame.links(sender);
    const arrival = this.film.step(frame.tick + this.transit);
    return (receiver) => {
      const fate = linkFate(runs, receiver);
      if (fate !== FATE.delivered) return fate;
      if (!arrival) return FATE.flying;
      return arrival.absences[receiver] === ABSENCE.none ? FATE.delivered : FATE.dead;
    };
  }

  /** @param {Frame} frame */
  senders(frame) {
    return upTo(frame.sentBytes.length).filter((agent) => frame.sentBytes[agent] > 0);
  }

  /**
   * The senders of what is handed to an agent in this tick.
   * @param {number} tick
   * @param {number} agent
   * @returns {number[] | null} Null if it was sent before the film starts.
   */
  inbox(tick, agent) {
    const frame = this.film.step(tick - this.transit);
    if (!frame) return tick < this.transit ? [] : null;
    return this.senders(frame).filter(
      (sender) => sender !== agent && this.fates(frame, sender)(agent) === FATE.delivered,
    );
  }

  /** @param {Frame} frame */
  count(frame) {
    const counts = FATE_STYLES.map(() => 0);
    if (!frame.sentBytes.some((bytes) => bytes > 0)) return counts;
    const arrival = this.film.step(frame.tick + this.transit);
    const dead = arrival ? this.film.absentAgents(arrival.tick) : [];
    for (const sender of this.senders(frame)) {
      if (frame.sentBytes[sender] > this.maxBytes) {
        counts[FATE.size] += this.film.agents - 1;
      } else {
        this.countBroadcast(frame.links(sender), sender, dead, counts);
      }
    }
    if (!arrival) [counts[FATE.flying], counts[FATE.delivered]] = [counts[FATE.delivered], 0];
    return counts;
  }

  /**
   * @param {Uint32Array} runs
   * @param {number} sender
   * @param {number[]} dead
   * @param {number[]} counts
   */
  countBroadcast(runs, sender, dead, counts) {
    counts[FATE.range] += this.film.agents - 1;
    for (let run = 0; run < runs.length; run += 2) {
      const length = runs[run + 1] >> 3;
      const receivers = length - Number(runs[run] <= sender && sender < runs[run] + length);
      counts[runs[run + 1] & 7] += receivers;
      counts[FATE.range] -= receivers;
    }
    for (const receiver of dead) {
      if (receiver !== sender && linkFate(runs, receiver) === FATE.delivered) {
        counts[FATE.delivered]--;
        counts[FATE.dead]++;
      }
    }
  }
}
