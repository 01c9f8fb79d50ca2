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
        title: "Share of broadcasts, counted at each receiver",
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
    caption: `${counted(messages.sent, "broadcast")} in all.`,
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
 * @param {Experiment} experiment
 * @param {Difference[]} differences
 * @returns {Chart}
 */
function differencesChart(experiment, differences) {
  const rows = differences.map((difference) => ({
    comparison: differenceName(experiment, difference),
    ...estimateFields(difference),
    across_settings: difference.across_settings,
  }));
  const points = rows.map((row) => ({
    ...row,
    label: row.comparison + (row.across_settings ? " *" : ""),
  }));
  const y = scaled("y", "label");
  const spec = {
    ...CHART_SIZE,
    title: chartTitle(`Pairs of ${experiment.compare}`, [
      ...(rows.some((row) => row.across_settings) ? ["* Across settings."] : []),
      ...trialCaveats(experiment.cells),
    ]),
    width: 330,
    height: 22 * rows.length + 12,
    data: [pointData(points), { name: "zero", values: [{ x: 0 }] }],
    scales: [
      { ...valueScale("x", rows), zero: true },
      {
        name: "y",
        type: "point",
        range: "height",
        domain: points.map((point) => point.label),
        padding: 0.7,
      },
    ],
    axes: [
      {
        scale: "x",
        orient: "bottom",
        title: `Difference in ${experiment.metric}`,
        tickCount: 6,
        grid: true,
        zindex: 0,
      },
      { scale: "y", orient: "left", ticks: false, domain: false, labelPadding: 8, labelLimit: 600 },
    ],
    marks: [
      mark("rule", "zero", {
        x: scaled("x", "x"),
        y: 0,
        y2: { signal: "height" },
        stroke: COLOURS.black,
      }),
      mark("rule", "points", {
        x: scaled("x", "low"),
        x2: scaled("x", "high"),
        y,
        stroke: COLOURS.blue,
        strokeWidth: 1.5,
      }),
      mark("symbol", "points", { x: scaled("x", "mean"), y, size: 45, fill: COLOURS.blue }),
    ],
  };
  return {
    name: "paired differences",
    caption: "Trial by trial; bars are 95% intervals.",
    spec,
    rows,
  };
}
