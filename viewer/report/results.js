// summary.json, as docs/results.md describes it, with what viewer/report_page.cpp adds.

/** @typedef {{mean: number | null, ci95: (number | null)[] | null, texts?: string[]}} Estimate */

/**
 * @typedef {object} CellFacts
 * @property {Record<string, any>} keys
 * @property {string} policy
 * @property {number} agents
 * @property {string} setting
 * @property {string} radio
 * @property {number} trials
 * @property {number} unfinished
 * @property {number} degraded
 * @property {Record<string, Estimate>} columns
 * @property {{sent: number, delivered: number, dropped: Record<string, number>}} messages
 * @property {Record<string, any>} [facts] In place of all but `keys`, if no trials were run.
 * @property {Float32Array} curve Tick, mean, low and high of each point.
 */

/** @typedef {Estimate & CellFacts} Cell */

/**
 * @typedef {Estimate & {cell: number, baseline: number, across_settings: boolean,
 *   p_paired_text: string, p_unpaired_text: string}} Difference
 */

/**
 * @typedef {object} PublishedValue
 * @property {number} cell
 * @property {string} measure
 * @property {any} published
 * @property {any} ours
 * @property {string[]} [texts]
 * @property {boolean} calibrated
 */

/**
 * @typedef {object} Reproduction
 * @property {string} source
 * @property {"curve" | "cells" | "none"} chart
 * @property {string | null} x
 * @property {string} measure
 * @property {string | null} each
 * @property {string} note
 * @property {PublishedValue[]} values
 * @property {{text: string, rule: string, when: string, verdict: string, evidence: string}[]} claims
 */

/**
 * @typedef {object} Experiment
 * @property {"run" | "sweep"} kind
 * @property {string} muster
 * @property {string} name
 * @property {string} domain
 * @property {string} metric
 * @property {boolean} higher_is_better
 * @property {string} curve_label
 * @property {number} trials
 * @property {string} digest
 * @property {number} unfinished
 * @property {number} degraded
 * @property {string[]} axes
 * @property {Cell[]} cells
 * @property {string | null} [compare]
 * @property {Difference[]} [differences]
 * @property {{f: number | null, p_text: string}} [anova]
 * @property {Reproduction} [reproduction]
 * @property {string} toml
 * @property {Fault[]} faults
 */

/**
 * A run becomes a sweep of one cell, and each cell gets its curve.
 * @param {any} summary
 * @param {number} index
 * @returns {Promise<Experiment>}
 */
async function loadExperiment(summary, index) {
  const buffer = await pageBlob(index);
  /** @type {Experiment} */
  const experiment = { axes: [], cells: [{ ...summary, keys: {} }], ...summary };
  let offset = 0;
  for (const cell of experiment.cells) {
    cell.curve = new Float32Array(buffer, offset + 4, new Uint32Array(buffer, offset, 1)[0]);
    offset += 4 + cell.curve.byteLength;
  }
  return experiment;
}

/** @param {any} value */
function valueText(value) {
  if (Array.isArray(value) && value.every(Number.isFinite)) {
    return `(${value.map(formatNumber).join(", ")})`;
  }
  return typeof value === "string" ? value : JSON.stringify(value);
}

/**
 * @param {Cell} cell
 * @param {string[]} axes
 */
function keysText(cell, axes) {
  return axes.map((axis) => `${axis} = ${valueText(cell.keys[axis])}`).join(", ");
}

/**
 * The values that an axis takes, as text, in the order of the cells.
 * @param {Cell[]} cells
 * @param {string} axis
 */
function levelsOf(cells, axis) {
  return [...new Set(cells.map((cell) => valueText(cell.keys[axis])))];
}

/**
 * @param {Cell[]} cells
 * @param {string} axis
 */
function isNumeric(cells, axis) {
  return cells.every((cell) => typeof cell.keys[axis] === "number");
}

/** @param {string} name */
function spelledOut(name) {
  return name.replaceAll("_", " ");
}

/** @param {Estimate} estimate */
function estimateFields({ mean, ci95 }) {
  return { mean, low: ci95?.[0] ?? null, high: ci95?.[1] ?? null };
}

/** @param {Estimate} estimate */
function estimateTexts({ texts }) {
  return texts ?? ["–", "–"];
}
