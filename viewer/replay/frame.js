/**
 * @template {Float32Array | Uint32Array} Items
 * @typedef {(row: number) => Items} Rows
 */

/**
 * @typedef {object} Result
 * @property {number} value
 * @property {boolean} degraded
 * @property {number[]} curve
 */

/**
 * The part of a frame that is written as JSON.
 * @typedef {object} FrameFacts
 * @property {number} trial
 * @property {number} tick
 * @property {boolean} end Whether this is the world after its last step, where nobody acts.
 * @property {boolean} cut Whether a planned radio cut is in force.
 * @property {number[]} totals By fate: the messages of this tick and all earlier ones.
 * @property {{slot: number, text: string}[]} notes
 * @property {{slot: number, x: number, y: number, label: string}[]} marks
 */

/**
 * The part that is written as arrays. A slot is an agent's number, and then the coordinator's.
 * Runs are pairs: the first of some consecutive receivers, and 256 * their count + their fate.
 * @typedef {object} FrameArrays
 * @property {Float32Array} state
 * @property {Float32Array} positions x and y of each slot that has a place.
 * @property {Uint32Array} absences For each slot.
 * @property {Float32Array} actions
 * @property {Rows<Float32Array>} orders
 * @property {Rows<Float32Array>} observations
 * @property {Float32Array} rewards Empty if neither they nor the observations are known.
 * @property {Rows<Float32Array>} views From the domain's `Scenery::view`.
 * @property {Uint32Array} sent Round, sender, addressee and bytes of each message.
 * @property {Uint32Array} settled The same for each message that arrived or was dropped.
 * @property {Rows<Uint32Array>} fates For each of `settled`, runs.
 * @property {boolean} hasLinks
 * @property {Rows<Uint32Array>} links For each sender, speaking or not, runs of those in its reach.
 */

/** @typedef {FrameFacts & FrameArrays & {bytes: number}} Frame A trial before one of its steps. */

/** Reads arrays, each after its length, as viewer/frame.cpp writes them. */
class ArrayReader {
  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    this.words = new Uint32Array(buffer);
    this.next = 0;
  }

  get done() {
    return this.next >= this.words.length;
  }

  integers() {
    const count = this.words[this.next++];
    return this.words.subarray(this.next, (this.next += count));
  }

  floats() {
    const { buffer, byteOffset, length } = this.integers();
    return new Float32Array(buffer, byteOffset, length);
  }

  /** @returns {any} */
  json() {
    return JSON.parse(new TextDecoder().decode(this.integers()));
  }

  floatRows() {
    return rowsOf(this.integers(), this.floats());
  }

  /** @returns {Frame} */
  frame() {
    const start = this.next;
    const frame = {
      ...this.json(),
      state: this.floats(),
      positions: this.floats(),
      absences: this.integers(),
      actions: this.floats(),
      orders: this.floatRows(),
      observations: this.floatRows(),
      rewards: this.floats(),
      views: this.floatRows(),
      sent: this.integers(),
      settled: this.integers(),
      fates: rowsOf(this.integers(), this.integers()),
      hasLinks: this.words[this.next] > 0,
      links: rowsOf(this.integers(), this.integers()),
    };
    return { ...frame, bytes: 4 * (this.next - start) };
  }
}

/**
 * A row beyond the last is empty.
 * @template {Float32Array | Uint32Array} Items
 * @param {Uint32Array} ends
 * @param {Items} items
 * @returns {Rows<Items>}
 */
function rowsOf(ends, items) {
  return (row) => /** @type {Items} */ (items.subarray(ends[row - 1] ?? 0, ends[row] ?? 0));
}
