// summary.json, as docs/results.md describes it, with what viewer/report_page.cpp adds.

/** @typedef {{mean: number | null, ci95: (number | null)[] | null, texts?: string[]}} Estimate */

/**
 * @typedef {object} CellFacts
 * @property {Record<string, any>} keys
 * @property {string} policy
 * @property {number} agents
 * @property {string} setting
 * @property {string} radio
 * @property {Record<string, string>} problem
 * @property {boolean} bound
 * @property {number} trials
 * @property {number} unfinished
 * @property {number} degraded
 * @property {Record<string, Estimate>} columns
 * @property {{sent: number, delivered: number, dropped: Record<string, number>}} messages
 * @property {Float32Array} curve Tick, mean, low and high of each point.
 */

/** @typedef {Estimate & CellFacts} Cell */

/**
 * @typedef {Estimate & {cell: number, baseline: number, across_settings: boolean,
 *   lower_bound: boolean, reasons: string[], columns: Record<string, Estimate>,
 *   p_paired_text: string, p_unpaired_text: string}} Difference
 */

/**
 * @typedef {Estimate & {policy: string, rank: number | null, ratio: Estimate, remark: string}} Standing
 * @typedef {{version: number, tasks: number, ranking: Standing[]}} Benchmark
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
 * @property {Reproduction | null} reproduction
 * @property {Benchmark | null} benchmark
 * @property {string[]} remarks
 * @property {Record<string, string>} descriptions Of the swept keys.
 * @property {string} toml
 * @property {Fault[]} faults
 */

/**
 * Gives each cell its curve. A run has one cell.
 * @param {Experiment} experiment
 * @param {number} index
 */
async function loadExperiment(experiment, index) {
  const buffer = await pageBlob(index);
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
  return name.startsWith("log.") ? name : name.replaceAll("_", " ");
}

/**
 * A column as the title of an axis.
 * @param {string} name
 */
function columnTitle(name) {
  if (name.startsWith("log.")) return `Logged ${name.slice(4)}`;
  if (name.startsWith("dropped_")) return `Messages dropped by ${name.slice(8)}, per trial`;
  return capitalized(spelledOut(name)) + (/^(messages|bytes)_/.test(name) ? " per trial" : "");
}

/**
 * The columns that any of the holders has.
 * @param {{columns: Record<string, Estimate>}[]} holders
 */
function columnNames(holders) {
  return [...new Set(holders.flatMap((holder) => Object.keys(holder.columns)))];
}

/** @type {Estimate} */
const NO_ESTIMATE = { mean: null, ci95: null };

/** @param {Estimate} estimate */
function estimateFields({ mean, ci95 }) {
  return { mean, low: ci95?.[0] ?? null, high: ci95?.[1] ?? null };
}

/** @param {Estimate} estimate */
function estimateTexts({ texts }) {
  return texts ?? ["–", "–"];
}
