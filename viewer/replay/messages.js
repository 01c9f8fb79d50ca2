// Frames say what became of each message. The page only counts and draws that.

/** @typedef {{label: string, colour: string, dash: number[], hidden?: boolean}} FateStyle */
/** @typedef {{round: number, sender: number, to: number, bytes: number}} Message */

const DELIVERED = 0;
const BROADCAST = 0xffffffff;

/**
 * Optional: a fate that is not here is drawn too, under its own name. The dashes tell fates apart
 * without colour.
 * @type {Record<string, FateStyle>}
 */
const FATE_STYLES = {
  delivered: { label: "delivered", colour: COLOURS.blue, dash: [] },
  // Most pairs of a large team are out of range, and their lines would hide the rest.
  range: { label: "out of range", colour: COLOURS.grey, dash: [1, 4], hidden: true },
  sight: { label: "out of sight", colour: COLOURS.purple, dash: [5, 4] },
  loss: { label: "lost", colour: COLOURS.vermilion, dash: [2, 3] },
  size: { label: "too large", colour: COLOURS.orange, dash: [8, 3, 2, 3] },
  dead: { label: "receiver dead", colour: COLOURS.black, dash: [10, 4] },
  cut: { label: "radio cut", colour: COLOURS.green, dash: [6, 2, 2, 2, 2, 2] },
};

/**
 * @param {string[]} names
 * @returns {FateStyle[]}
 */
function fateStyles(names) {
  return names.map(
    (label, fate) =>
      FATE_STYLES[label] ?? { label, colour: `hsl(${40 * fate} 60% 40%)`, dash: [fate, 2, 1, 2] },
  );
}

/**
 * @param {Uint32Array} numbers A frame's `sent` or `settled`.
 * @returns {Message[]}
 */
function readMessages(numbers) {
  return upTo(numbers.length / 4).map((index) => {
    const [round, sender, to, bytes] = numbers.subarray(4 * index, 4 * index + 4);
    return { round, sender, to, bytes };
  });
}

/**
 * @param {Uint32Array} runs
 * @param {number} receiver
 * @returns {number | null} Null if the receiver is in no run.
 */
function fateAt(runs, receiver) {
  let [low, high] = [0, runs.length / 2];
  while (low < high) {
    const middle = (low + high) >> 1;
    const first = runs[2 * middle];
    if (receiver < first) high = middle;
    else if (receiver >= first + (runs[2 * middle + 1] >>> 8)) low = middle + 1;
    else return runs[2 * middle + 1] & 255;
  }
  return null;
}

/**
 * Visits the runs of the messages that arrived or were dropped in a frame.
 * @param {Frame} frame
 * @param {number | null} round Null takes all.
 * @param {(message: Message, first: number, count: number, fate: number) => void} visit
 */
function forEachRun(frame, round, visit) {
  readMessages(frame.settled).forEach((message, index) => {
    if (round !== null && message.round !== round) return;
    const runs = frame.fates(index);
    for (let run = 0; run < runs.length; run += 2) {
      visit(message, runs[run], runs[run + 1] >>> 8, runs[run + 1] & 255);
    }
  });
}

/**
 * By fate: pairs of a message and a receiver.
 * @param {Frame} frame
 * @param {number | null} round
 */
function countFates(frame, round) {
  const counts = frame.totals.map(() => 0);
  forEachRun(frame, round, (_message, _first, count, fate) => (counts[fate] += count));
  return counts;
}

/**
 * The messages that reached a slot in this frame, or were dropped on their way to it.
 * @param {Frame} frame
 * @param {number} receiver
 * @returns {(Message & {fate: number})[]}
 */
function messagesTo(frame, receiver) {
  return readMessages(frame.settled).flatMap((message, index) => {
    const fate = fateAt(frame.fates(index), receiver);
    return fate === null ? [] : [{ ...message, fate }];
  });
}
