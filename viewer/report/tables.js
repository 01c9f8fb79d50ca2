/**
 * A table that is built when it is first opened, since a sweep may have very many rows.
 * @param {string} title
 * @param {() => Node} build
 */
function folded(title, build, open = false) {
  const holder = element("div", { className: "scroll" });
  const details = element("details", { open }, element("summary", {}, title), holder);
  const show = () => {
    if (details.open && !holder.hasChildNodes()) holder.append(build());
  };
  details.ontoggle = show;
  show();
  return details;
}

/**
 * @param {Experiment} experiment
 * @param {Cell} cell
 */
function keyFields({ axes }, cell) {
  return axes.map((axis) => valueText(cell.keys[axis]));
}

/** @param {Cell} cell */
function columnsTable({ columns }) {
  const rows = Object.entries(columns).map(([name, column]) => [
    spelledOut(name),
    ...estimateTexts(column),
  ]);
  return table(["", "mean", "95% interval"], rows);
}

/** @param {Experiment} experiment */
function cellsTable(experiment) {
  const { axes, cells, metric } = experiment;
  const flaws = /** @type {const} */ (["unfinished", "degraded"]).filter(
    (flaw) => experiment[flaw] > 0,
  );
  const hasRivals = cells.some((cell) => !cell.bound);
  const rows = cells.map((cell) => [
    ...keyFields(experiment, cell),
    cell.setting + (cell.bound && hasRivals ? BOUND : ""),
    formatNumber(cell.trials),
    ...estimateTexts(cell),
    ...flaws.map((flaw) => formatNumber(cell[flaw])),
  ]);
  return table(
    [...axes, "setting", "trials", metric, "95% interval", ...flaws],
    rows,
    axes.length + 1,
  );
}

/**
 * @param {string} text
 * @param {string} aside
 */
function withAside(text, aside) {
  return element("div", {}, text, element("div", { className: "faint" }, aside));
}

/**
 * @param {Experiment} experiment
 * @param {Benchmark} benchmark
 */
function rankingTable({ metric }, { ranking }) {
  const rows = ranking.map((standing) => [
    `${standing.rank ?? "–"}`,
    withAside(standing.policy, standing.remark),
    ...estimateTexts(standing),
    ...estimateTexts(standing.ratio),
  ]);
  return table(["rank", "policy", metric, "95% interval", "ratio to first", "95% interval"], rows, 2);
}

/**
 * @param {Experiment} experiment
 * @param {Difference[]} differences
 */
function differencesTable(experiment, differences) {
  const rows = differences.map((difference) => [
    withAside(differenceName(experiment, difference), difference.reasons.join(" ")),
    ...estimateTexts(difference),
    difference.p_paired_text,
    difference.p_unpaired_text,
  ]);
  return table(
    [experiment.compare ?? "", "difference", "95% interval", "p, paired", "p, unpaired"],
    rows,
  );
}

/**
 * @param {Experiment} experiment
 * @param {PublishedValue[]} values
 */
function publishedTable(experiment, values) {
  /** @param {any} value */
  const text = (value) => (typeof value === "number" ? formatNumber(value) : valueText(value));
  const rows = values.map(({ cell, measure, published, ours, texts, calibrated }) => [
    ...keyFields(experiment, experiment.cells[cell]),
    spelledOut(measure),
    typeof published === "number" ? `${published}` : valueText(published),
    ...(texts ?? [text(ours), "–"]),
    calibrated ? verdictBadge("calibrated") : "",
  ]);
  const header = [...experiment.axes, "measure", "published", "ours", "95% interval", ""];
  return table(header, rows, experiment.axes.length + 1);
}

/** @param {string} verdict */
function verdictBadge(verdict) {
  const badge = element("span", { className: "verdict" }, verdict);
  badge.dataset.verdict = verdict;
  return badge;
}

/** @param {Reproduction} reproduction */
function claimsTable({ claims }) {
  const rows = claims.map(({ text, rule, when, verdict, evidence }) => [
    verdictBadge(verdict),
    withAside(text, when),
    withAside(evidence, rule),
  ]);
  return table(["verdict", "claim", "evidence, and the rule"], rows, 3);
}
