// Charts with a row for each item.

const MOST_CHART_ROWS = 40;

/**
 * What became of a run's messages.
 * @param {Cell} cell
 * @returns {Chart}
 */
function messagesChart({ messages }) {
  const dropped = Object.entries(messages.dropped).map(([cause, count]) => ({
    fate: `dropped: ${cause}`,
    count,
  }));
  const rows = [{ fate: "delivered", count: messages.delivered }, ...dropped];
  const total = rows.reduce((sum, row) => sum + row.count, 0) || 1;
  const values = rows.map(({ fate, count }) => ({
    fate,
    share: count / total,
    text: formatNumber(count),
    colour: fate === "delivered" ? COLOURS.blue : COLOURS.vermilion,
  }));
  const [x, y] = [scaled("x", "share"), scaled("y", "fate")];
  const spec = {
    ...CHART_SIZE,
    width: 360,
    data: [{ name: "points", values }],
    scales: [
      { name: "x", range: "width", domain: { data: "points", field: "share" }, nice: true },
      {
        name: "y",
        type: "band",
        range: "height",
        domain: rows.map((row) => row.fate),
        padding: 0.35,
      },
    ],
    axes: [
      {
        scale: "x",
        orient: "bottom",
        title: "Share of messages, counted at each receiver",
        format: "%",
        tickCount: 5,
      },
      { scale: "y", orient: "left", ticks: false, labelPadding: 6 },
    ],
    marks: [
      mark("rect", "points", {
        x,
        x2: 0,
        y,
        height: { scale: "y", band: 1 },
        fill: { field: "colour" },
      }),
      mark("text", "points", {
        x,
        dx: 5,
        y: { ...y, band: 0.5 },
        baseline: "middle",
        text: { field: "text" },
      }),
    ],
  };
  return {
    name: "messages",
    caption: `${counted(messages.sent, "message")} sent in all.`,
    spec,
    rows,
  };
}

/**
 * @param {Experiment} experiment
 * @param {Difference} difference
 */
function differenceName({ cells, axes, compare }, { cell, baseline }) {
  const pair = [cell, baseline]
    .map((index) => valueText(cells[index].keys[compare ?? ""]))
    .join(" − ");
  const others = keysText(
    cells[cell],
    axes.filter((axis) => axis !== compare),
  );
  const counts = [cells[cell].trials, cells[baseline].trials];
  const common = counts[0] === counts[1] ? "" : `first ${counted(Math.min(...counts), "trial")}`;
  return [pair, others, common].filter(Boolean).join(", ");
}

/**
 * A point with its interval for each row, and a line at the value that means no difference.
 * @param {(ReturnType<typeof estimateFields> & {label: string, faint: boolean})[]} rows
 * @param {{title: unknown, axis: string, neutral: number}} frame
 */
function intervalsSpec(rows, { title, axis, neutral }) {
  const points = rows.map((row) => ({ ...row, colour: row.faint ? BOUND_GREYS[0] : COLOURS.blue }));
  const [y, colour] = [scaled("y", "label"), { field: "colour" }];
  return {
    ...CHART_SIZE,
    title,
    width: 330,
    height: 22 * rows.length + 12,
    data: [pointData(points), { name: "neutral", values: [{ x: neutral }] }],
    scales: [
      valueScale("x", [...rows, { mean: neutral, low: null, high: null }]),
      {
        name: "y",
        type: "point",
        range: "height",
        domain: rows.map((row) => row.label),
        padding: 0.7,
      },
    ],
    axes: [
      { scale: "x", orient: "bottom", title: axis, tickCount: 6, grid: true, zindex: 0 },
      { scale: "y", orient: "left", ticks: false, domain: false, labelPadding: 8, labelLimit: 600 },
    ],
    marks: [
      mark("rule", "neutral", {
        x: scaled("x", "x"),
        y: 0,
        y2: { signal: "height" },
        stroke: COLOURS.black,
      }),
      mark("rule", "points", {
        x: scaled("x", "low"),
        x2: scaled("x", "high"),
        y,
        stroke: colour,
        strokeWidth: 1.5,
      }),
      mark("symbol", "points", { x: scaled("x", "mean"), y, size: 45, fill: colour }),
    ],
  };
}

/**
 * @param {Experiment} experiment
 * @param {Difference[]} differences
 * @param {string} column The metric, or one that was logged.
 * @returns {Chart}
 */
function differencesChart(experiment, differences, column) {
  const rows = differences.map((difference) => ({
    comparison: differenceName(experiment, difference),
    ...estimateFields(
      column === experiment.metric ? difference : (difference.columns[column] ?? NO_ESTIMATE),
    ),
    across_settings: difference.across_settings,
    lower_bound: difference.lower_bound,
  }));
  const points = rows.map((row) => ({
    ...row,
    label: row.comparison + (row.across_settings ? " *" : "") + (row.lower_bound ? " †" : ""),
    faint: row.across_settings || row.lower_bound,
  }));
  const title = chartTitle(`Pairs of ${experiment.compare}`, [
    ...(rows.some((row) => row.across_settings) ? ["* Across settings: not the same problem."] : []),
    ...(rows.some((row) => row.lower_bound) ? ["† With unfinished trials, so no interval."] : []),
    ...(experiment.degraded > 0 ? ["Includes degraded trials."] : []),
  ]);
  return {
    name: `paired differences in ${column}`,
    caption: "Trial by trial; bars are 95% intervals.",
    spec: intervalsSpec(points, { title, axis: `Difference in ${spelledOut(column)}`, neutral: 0 }),
    rows,
  };
}

/**
 * @param {Experiment} experiment
 * @param {Benchmark} benchmark
 * @returns {Chart}
 */
function rankingChart({ metric }, { version, tasks, ranking }) {
  const rows = ranking.map(({ rank, policy, ratio, remark }) => ({
    rank,
    policy,
    ...estimateFields(ratio),
    remark,
  }));
  const points = rows.map((row) => ({
    ...row,
    label: row.rank ? `${row.rank}. ${row.policy}` : `${row.policy} (${row.remark})`,
    faint: row.rank === null,
  }));
  const title = chartTitle(`Version ${version}`, [`Geometric mean of ${counted(tasks, "task")}.`]);
  const axis = `${columnTitle(metric)}, as a multiple of the first's`;
  return {
    name: "ranking",
    caption: "Paired by trial; bars are 95% intervals.",
    spec: intervalsSpec(points, { title, axis, neutral: 1 }),
    rows,
  };
}
