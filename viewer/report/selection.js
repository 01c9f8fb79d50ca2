/**
 * The cells of one chart.
 * @typedef {object} Panel
 * @property {Cell[]} cells
 * @property {Cell[]} peers The cells of all the charts that share its scales.
 * @property {string} title The keys that they share; may be empty.
 * @property {string} legend The keys that tell the series apart; empty if there is one series.
 * @property {string[]} series
 * @property {(cell: Cell) => string} seriesOf
 */

const USUAL_SERIES = 8;
const USUAL_CHARTS = 4;
const MOST_CHARTS = 24;

/**
 * @param {string} label
 * @param {string[]} options
 * @param {number} chosen
 * @param {(chosen: number) => void} choose
 */
function picker(label, options, chosen, choose) {
  const select = element("select", { ariaLabel: label });
  for (const option of options) select.add(new Option(option));
  select.selectedIndex = chosen;
  select.onchange = () => choose(select.selectedIndex);
  return element("label", {}, `${label} `, select);
}

/** Which cells are drawn: each key is held at one value, or its values make series or charts. */
class CellChoice {
  static LINES = 0;
  static CHARTS = 1;
  static FIRST_LEVEL = 2;

  /**
   * @param {Experiment} experiment
   * @param {string | null} x The key along the x axis.
   * @param {string} apart The key whose values share no scale; may be empty.
   */
  constructor(experiment, x, apart = experiment.reproduction?.each ?? "") {
    this.cells = experiment.cells;
    this.axes = experiment.axes.filter(
      (axis) => axis !== x && levelsOf(this.cells, axis).length > 1,
    );
    /** @type {Map<string, number>} For each axis, its place in the picker. */
    this.roles = new Map();
    this.apart = apart;
    // The papers treat their all-seeing policies as rivals.
    this.showsBounds = !experiment.reproduction && this.cells.some((cell) => !cell.bound);
    const rank = (/** @type {string} */ axis) =>
      Number(axis === apart) * 2 + Number(axis === experiment.compare);
    let [series, panels] = [1, 1];
    for (const axis of [...this.axes].sort((a, b) => rank(b) - rank(a))) {
      const count = levelsOf(this.cells, axis).length;
      const fitsLines = axis !== apart && series * count <= USUAL_SERIES;
      if (panels * count <= USUAL_CHARTS && (series > 1 || !fitsLines)) {
        this.roles.set(axis, CellChoice.CHARTS);
        panels *= count;
      } else if (fitsLines) {
        this.roles.set(axis, CellChoice.LINES);
        series *= count;
      } else {
        this.roles.set(axis, CellChoice.FIRST_LEVEL);
      }
    }
  }

  /** @param {() => void} changed */
  pickers(changed) {
    return this.axes.map((axis) => {
      const options = ["a colour each", "a chart each", ...levelsOf(this.cells, axis)];
      return picker(axis, options, this.roles.get(axis) ?? 0, (role) => {
        this.roles.set(axis, role);
        changed();
      });
    });
  }

  /** @returns {Panel[]} */
  panels() {
    const coloured = this.axes.filter((axis) => this.roles.get(axis) === CellChoice.LINES);
    const shared = this.axes.filter((axis) => !coloured.includes(axis));
    let cells = this.cells;
    for (const [axis, role] of this.roles) {
      const level = levelsOf(this.cells, axis)[role - CellChoice.FIRST_LEVEL];
      if (level !== undefined) cells = cells.filter((cell) => valueText(cell.keys[axis]) === level);
    }
    /** @param {Cell} cell */
    const seriesOf = (cell) =>
      coloured.map((axis) => valueText(cell.keys[axis])).join(", ") +
      (this.showsBounds && cell.bound ? BOUND : "");
    const series = [...new Set(cells.map(seriesOf))];
    const peers = groupedBy(cells, (cell) => valueText(cell.keys[this.apart] ?? ""));
    /** @param {Cell[]} own */
    const peersOf = (own) =>
      coloured.includes(this.apart)
        ? cells
        : (peers.get(valueText(own[0].keys[this.apart] ?? "")) ?? own);
    return [...groupedBy(cells, (cell) => keysText(cell, shared))].map(([title, own]) => ({
      cells: own,
      peers: peersOf(own),
      title,
      legend: coloured.join(", "),
      series,
      seriesOf,
    }));
  }
}

/**
 * Pickers above the charts that they control.
 * @param {(redraw: () => void) => Node[]} pickers
 * @param {() => Panel[]} panels
 * @param {(panel: Panel) => Chart} chart
 */
function chartBoard(pickers, panels, chart) {
  const controls = element("div", { className: "pickers" });
  const row = chartRow([]);
  const redraw = () => {
    const focus = document.activeElement?.ariaLabel;
    const hadFocus = controls.contains(document.activeElement);
    controls.replaceChildren(...pickers(redraw));
    controls.hidden = !controls.hasChildNodes();
    [...controls.querySelectorAll("select")]
      .find((select) => hadFocus && select.ariaLabel === focus)
      ?.focus();
    const all = panels();
    row.replaceChildren(...all.slice(0, MOST_CHARTS).map(chart).map(figure));
    if (all.length === 0) row.append("The sweep excludes this combination.");
    if (all.length > MOST_CHARTS) row.append(`The first ${MOST_CHARTS} of ${all.length} charts.`);
  };
  redraw();
  return element("div", { className: "board" }, controls, row);
}

/** @param {Cell[]} cells */
function trialCaveats(cells) {
  return [
    ...(cells.some((cell) => cell.unfinished > 0)
      ? ["Includes unfinished trials, which count only the steps played."]
      : []),
    ...(cells.some((cell) => cell.degraded > 0) ? ["Includes degraded trials."] : []),
  ];
}

/**
 * What a chart's reader must know to compare its cells.
 * @param {Cell[]} cells
 */
function cellCaveats(cells) {
  /** @param {string} aspect */
  const valuesOf = (aspect) =>
    [...new Set(cells.map((cell) => ({ setting: cell.setting, ...cell.problem })[aspect]))].filter(
      Boolean,
    );
  const aspects = new Set(["setting", ...cells.flatMap((cell) => Object.keys(cell.problem))]);
  // The line about bounds says these two.
  aspects.delete("sight");
  aspects.delete("orders");
  const across = [...aspects]
    .filter((aspect) => valuesOf(aspect).length > 1)
    .map((aspect) => {
      const name = aspect === "setting" ? "settings" : aspect;
      return `Compares across ${name}: ${valuesOf(aspect).join(", ")}.`;
    });
  const bounds = [...new Set(cells.filter((cell) => cell.bound).map((cell) => cell.policy))];
  const bound =
    bounds.length > 0 && cells.some((cell) => !cell.bound)
      ? [`A bound, which sees everything and bypasses the radio: ${bounds.join(", ")}.`]
      : [];
  return [...across, ...bound, ...trialCaveats(cells)];
}

/**
 * @param {Cell[]} cells
 * @param {string} intervals What shows them, such as "bars".
 */
function meansCaption(cells, intervals) {
  const counts = [...new Set(cells.map((cell) => cell.trials))].sort((a, b) => a - b);
  const most = counts[counts.length - 1];
  const trials =
    (counts.length > 1 ? `${formatNumber(counts[0])} to ` : "") + counted(most, "trial");
  return most > 1 ? `Means of ${trials}; ${intervals} are 95% intervals.` : "One trial.";
}
