const MOST_OPEN_ROWS = 60;

/** @param {string} text */
function heading(text) {
  return element("h3", {}, text);
}

/** @param {Experiment} experiment */
function warnings({ unfinished, degraded, metric, higher_is_better, remarks }) {
  const meaning = higher_is_better ? "covers only the steps played" : "is a lower bound";
  const notes = [
    unfinished > 0 &&
      `${counted(unfinished, "trial")} reached the step limit unfinished, so the mean ${metric} ${meaning}.`,
    degraded > 0 &&
      `Degraded: ${counted(degraded, "trial")} went on without an answer that was due.`,
  ];
  return [
    ...notes.flatMap((note) => (note ? [element("p", { className: "warning" }, note)] : [])),
    ...remarks.map((remark) => element("p", { className: "remark" }, remark)),
  ];
}

/** @param {Experiment} experiment */
function scenarioSection({ toml }) {
  return folded("Scenario", () => element("pre", {}, toml));
}

/** @param {Experiment} experiment */
function curveSection(experiment) {
  if (experiment.cells.every((cell) => cell.curve.length === 0)) return [];
  return [heading(`${capitalized(experiment.curve_label)} over time`), curveBoard(experiment)];
}

/** @param {Experiment} experiment */
function meansSection(experiment) {
  if (experiment.axes.length === 0) return [];
  return [heading(`Mean ${experiment.metric}`), meansBoard(experiment)];
}

/** @param {Experiment} experiment */
function differencesSection(experiment) {
  const { differences = [] } = experiment;
  if (differences.length === 0 || differences.length > MOST_CHART_ROWS) return [];
  const columns = [experiment.metric, ...columnNames(differences)];
  /** @param {number} chosen */
  const draw = (chosen) => figure(differencesChart(experiment, differences, columns[chosen]));
  let shown = draw(0);
  const columnPicker = picker("difference in", columns, 0, (chosen) => {
    const next = draw(chosen);
    shown.replaceWith(next);
    shown = next;
  });
  const pickers = columns.length > 1 ? [element("div", { className: "pickers" }, columnPicker)] : [];
  return [heading("Paired differences"), ...pickers, shown];
}

/** @param {Experiment} experiment */
function rankingSection(experiment) {
  const { benchmark } = experiment;
  if (!benchmark) return [];
  const chart = benchmark.ranking[0].rank ? [figure(rankingChart(experiment, benchmark))] : [];
  return [heading("Ranking"), chartRow([...chart, rankingTable(experiment, benchmark)])];
}

/** @param {Node[][]} sections */
function sideBySide(...sections) {
  return chartRow(
    sections.filter((nodes) => nodes.length > 0).map((nodes) => element("div", {}, ...nodes)),
  );
}

/** @param {Experiment} experiment */
function runSections(experiment) {
  const [cell] = experiment.cells;
  const [mean, interval] = estimateTexts(cell);
  const messages = cell.messages.sent > 0 ? [heading("Messages"), figure(messagesChart(cell))] : [];
  return [
    factList([
      [
        `Mean ${experiment.metric} (${experiment.higher_is_better ? "higher" : "lower"} is better)`,
        mean,
      ],
      ["95% interval", interval],
      ["Trials", formatNumber(cell.trials)],
    ]),
    ...warnings(experiment),
    sideBySide(curveSection(experiment), messages),
    heading("All measures"),
    columnsTable(cell),
    scenarioSection(experiment),
  ];
}

/**
 * @param {Experiment} experiment
 * @param {boolean} open
 */
function numberTables(experiment, open) {
  const { cells, differences = [], anova } = experiment;
  const test = `ANOVA over all cells: F ${formatNumber(anova?.f ?? null)}, p ${anova?.p_text}.`;
  const pairs = () => differencesTable(experiment, differences);
  return [
    folded("Means", () => cellsTable(experiment), open && cells.length <= MOST_OPEN_ROWS),
    ...(differences.length > 0
      ? [folded("Paired differences", pairs, open && differences.length <= MOST_OPEN_ROWS)]
      : []),
    ...(open && anova?.f && !experiment.benchmark ? [element("p", {}, test)] : []),
    scenarioSection(experiment),
  ];
}

/** @param {Experiment} experiment */
function sweepSections(experiment) {
  return [
    ...warnings(experiment),
    ...rankingSection(experiment),
    sideBySide(meansSection(experiment), differencesSection(experiment), curveSection(experiment)),
    heading("Numbers"),
    ...numberTables(experiment, true),
  ];
}

/**
 * @param {Experiment} experiment
 * @param {Reproduction} reproduction
 */
function reproductionSections(experiment, reproduction) {
  const { source, note, chart, values, claims } = reproduction;
  const published = () => publishedTable(experiment, values);
  const plain = chart === "curve" || experiment.axes.length === 0;
  return [
    element("p", { className: "faint" }, source),
    element("p", {}, note),
    ...warnings(experiment),
    ...(chart === "none" ? [] : [plain ? curveBoard(experiment) : meansBoard(experiment)]),
    ...(claims.length > 0 ? [heading("Claims"), claimsTable(reproduction)] : []),
    ...(values.length > 0 ? [folded("Ours beside the published values", published, true)] : []),
    ...(chart === "none" ? [scenarioSection(experiment)] : numberTables(experiment, false)),
  ];
}

/** @param {Experiment} experiment */
function experimentSections(experiment) {
  if (experiment.reproduction) return reproductionSections(experiment, experiment.reproduction);
  return experiment.kind === "run" ? runSections(experiment) : sweepSections(experiment);
}
