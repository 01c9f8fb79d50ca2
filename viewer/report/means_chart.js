/**
 * One measure of each cell, and the published value if there is one.
 * @param {Experiment} experiment
 * @param {string} measure
 * @returns {(cell: Cell) => ReturnType<typeof estimateFields> & {published?: number | null}}
 */
function measureOf({ cells, reproduction }, measure) {
  const values = reproduction?.values.filter((value) => value.measure === measure) ?? [];
  const published = new Map(values.map((value) => [cells[value.cell], value.published]));
  return (cell) => ({
    ...estimateFields(cell.columns[measure] ?? NO_ESTIMATE),
    ...(published.size > 0 ? { published: published.get(cell) ?? null } : {}),
  });
}

/**
 * A log scale if ascending values span a wide range and it spreads them more evenly. To hold a 0,
 * it turns linear below the next value.
 * @param {number[]} values
 * @returns {{type: string, constant?: number}}
 */
function scaleFor(values) {
  /** @param {number[]} places */
  const widestGap = (places) =>
    places.slice(1).reduce((widest, place, index) => Math.max(widest, place - places[index]), 0) /
    (places[places.length - 1] - places[0]);
  const constant = values[0] === 0 ? values[1] : 0;
  const least = constant || values[0];
  const wide = least > 0 && values[values.length - 1] >= 15 * least;
  if (!wide || widestGap(values.map((value) => Math.log(value + constant))) >= widestGap(values)) {
    return { type: "linear" };
  }
  return constant ? { type: "symlog", constant } : { type: "log" };
}

/**
 * A numeric key gets a true scale, with a tick at each value if there are few.
 * @param {Cell[]} cells
 * @param {string} key
 * @param {string} title
 */
function keyAxis(cells, key, title) {
  const axis = { scale: "x", orient: "bottom", title };
  if (!isNumeric(cells, key)) {
    const domain = levelsOf(cells, key);
    const crowded = domain.some((level) => 7 * level.length > CHART_SIZE.width / domain.length);
    const slanted = { labelAngle: -30, labelAlign: "right", labelOverlap: domain.length > 20 };
    return {
      scale: { name: "x", type: "point", range: "width", domain, padding: 0.5 },
      axis: {
        ...axis,
        ...(crowded ? slanted : {}),
      },
    };
  }
  const values = levelsOf(cells, key)
    .map(Number)
    .sort((a, b) => a - b);
  const domain = [values[0], values[values.length - 1]];
  const plainLabels = { labels: { update: { text: { field: "value" } } } };
  const spacing = scaleFor(values);
  return {
    scale: { name: "x", ...spacing, range: [18, CHART_SIZE.width - 18], domain, zero: false },
    axis: {
      ...axis,
      ...(values.length <= 12 ? { values, labelOverlap: "greedy", encode: plainLabels } : {}),
      title: spacing.type === "linear" ? title : `${title}, ${spacing.type} scale`,
    },
  };
}

/** With more values along a numeric axis, bars would run together. */
const MOST_BARS = 40;
const POINT_LEGEND = { fill: "colour", shape: "shape", symbolSize: 70, symbolStrokeWidth: 0 };

/** @param {boolean} joined Whether lines join a series' points. */
function meansMarks(joined) {
  const x = { ...scaled("x", "x"), offset: { field: "dodge" } };
  const [colour, shape] = [scaled("colour", "series"), scaled("shape", "series")];
  const [y, y2] = [scaled("y", "low"), scaled("y", "high")];
  const line = mark("line", "series", {
    x,
    y: scaled("y", "mean"),
    stroke: colour,
    strokeDash: scaled("link", "series"),
    strokeWidth: 1.5,
  });
  return [
    mark("rule", "levels", {
      x: 0,
      x2: CHART_SIZE.width,
      y: scaled("y", "mean"),
      stroke: colour,
      strokeDash: scaled("link", "series"),
    }),
    mark("text", "levels", {
      x: CHART_SIZE.width,
      y: scaled("y", "mean"),
      dy: -5,
      align: "right",
      text: "bound",
    }),
    mark("text", "cutOff", { x, dx: 6, y: scaled("y", "mean"), text: { field: "arrow" }, fontSize: 16 }),
    ...(joined ? [perSeries([line])] : []),
    mark("rule", "points", { x, y, y2, stroke: colour, strokeWidth: 1.3 }),
    ...[y, y2].map((end) =>
      mark("rect", "points", { xc: x, yc: end, width: 7, height: 1.2, fill: colour }),
    ),
    mark("symbol", "published", {
      x,
      y: scaled("y", "published"),
      shape,
      size: 110,
      stroke: colour,
      strokeWidth: 1.3,
      tooltip: { field: "published" },
    }),
    mark("symbol", "points", {
      x,
      y: scaled("y", "mean"),
      shape,
      size: 50,
      fill: colour,
      tooltip: { field: "tip" },
    }),
  ];
}

/**
 * @param {Experiment} experiment
 * @param {Panel} panel
 * @param {{key: string, measure: string, keyTitle: string}} choice
 * @returns {Chart}
 */
function meansChart(
  experiment,
  { cells, title, legend, series, seriesOf, peers },
  { key, measure, keyTitle },
) {
  const fields = measureOf(experiment, measure);
  const numeric = isNumeric(peers, key);
  // Series stand a little apart, or their bars would hide each other.
  const gap = Math.min(
    numeric ? 3 : 18,
    (0.7 * CHART_SIZE.width) / levelsOf(peers, key).length / series.length,
  );
  const points = cells.map((cell) => ({
    ...fields(cell),
    x: numeric ? cell.keys[key] : valueText(cell.keys[key]),
    series: seriesOf(cell),
    cutOff: cell.unfinished > 0,
    arrow: experiment.higher_is_better ? "↕" : "↑",
    dodge: legend ? gap * (series.indexOf(seriesOf(cell)) - (series.length - 1) / 2) : 0,
    tip: `${keysText(cell, experiment.axes)}: ${estimateTexts(cell.columns[measure] ?? NO_ESTIMATE).join(", 95%: ")}`,
  }));
  if (numeric) points.sort((a, b) => a.x - b.x);
  const published = points.filter((point) => typeof point.published === "number");
  const { scale, axis } = keyAxis(peers, key, keyTitle);
  const dense = numeric && published.length === 0 && levelsOf(peers, key).length > MOST_BARS;
  const publishedKey = "Filled marks are ours, hollow ones published.";
  const better = experiment.higher_is_better ? "higher" : "lower";
  const label = columnTitle(measure);
  // A bound that stands beside its rivals on the x axis is a level for all of them.
  const levels = points.filter((point) => !legend && series.length > 1 && point.series === BOUND);
  const spec = {
    ...CHART_SIZE,
    title: chartTitle(title, [
      ...(published.length > 0 ? [publishedKey] : []),
      ...cellCaveats(cells),
    ]),
    data: [
      pointData(points),
      { name: "published", values: published },
      { name: "levels", values: levels },
      { name: "cutOff", values: points.filter((point) => point.cutOff) },
    ],
    scales: [scale, valueScale("y", peers.map(fields)), ...seriesScales(series)],
    axes: [
      axis,
      {
        scale: "y",
        orient: "left",
        title: measure === experiment.metric ? `${label} (${better} is better)` : label,
        tickCount: 6,
        grid: true,
      },
    ],
    legends: seriesLegends(legend, series, dense ? LINE_LEGEND : POINT_LEGEND),
    marks: dense ? bandMarks(scaled("x", "x")) : meansMarks(numeric),
  };
  const rows = cells.map((cell) => ({
    ...cell.keys,
    setting: cell.setting,
    n: cell.trials,
    ...fields(cell),
  }));
  return {
    name: `${measure} by ${key} ${title}`,
    caption: meansCaption(cells, dense ? "bands" : "bars"),
    spec,
    rows,
  };
}

/**
 * The numeric key with the most values, else one that is not the compared one.
 * @param {Experiment} experiment
 */
function usualXKey({ axes, cells, compare, reproduction }) {
  /** @param {string} axis */
  const merit = (axis) => {
    const count = levelsOf(cells, axis).length;
    if (count === 1 || axis === reproduction?.each) return -1;
    return axis === compare ? 0 : count * (isNumeric(cells, axis) ? 1000 : 1);
  };
  return reproduction?.x ?? [...axes].sort((a, b) => merit(b) - merit(a))[0];
}

/** The key that holds the numbers of labels such as "range 4". */
const LABEL_NUMBER = "value";

/**
 * If every label of the key is words and a number, a sweep with a key for each of the two.
 * @param {Experiment} experiment
 * @param {string} key
 * @returns {Experiment | null}
 */
function splitLabels(experiment, key) {
  const cells = [];
  for (const cell of experiment.cells) {
    const parts = /^(.*\S) +(-?\d+(?:\.\d+)?)$/.exec(valueText(cell.keys[key]));
    if (!parts || LABEL_NUMBER in cell.keys || experiment.reproduction) return null;
    cells.push({ ...cell, keys: { ...cell.keys, [key]: parts[1], [LABEL_NUMBER]: +parts[2] } });
  }
  const hasCurves = levelsOf(cells, key).length < levelsOf(experiment.cells, key).length;
  return hasCurves ? { ...experiment, cells, axes: [...experiment.axes, LABEL_NUMBER] } : null;
}

/**
 * The choice of cells, and their charts, with this key along the x axis.
 * @param {Experiment} experiment
 * @param {string} key
 * @returns {{choice: CellChoice, chart: (panel: Panel, measure: string) => Chart}}
 */
function meansAlong(experiment, key) {
  const split = splitLabels(experiment, key);
  if (split) {
    return {
      choice: new CellChoice(split, LABEL_NUMBER, key),
      chart: (panel, measure) => {
        const keyTitle = capitalized(levelsOf(panel.cells, key).join(", "));
        return meansChart(split, panel, { key: LABEL_NUMBER, measure, keyTitle });
      },
    };
  }
  const description = experiment.descriptions[key];
  const keyTitle = typeof description === "string" ? `${description} (${key})` : key;
  return {
    choice: new CellChoice(experiment, key),
    chart: (panel, measure) => meansChart(experiment, panel, { key, measure, keyTitle }),
  };
}

/** @param {Experiment} experiment */
function meansBoard(experiment) {
  const { axes, cells } = experiment;
  const measures = columnNames(cells);
  let key = usualXKey(experiment);
  let measure = experiment.reproduction?.measure || experiment.metric;
  let along = meansAlong(experiment, key);
  /** @param {() => void} redraw */
  const pickers = (redraw) => {
    const keyPicker = picker("x axis", axes, axes.indexOf(key), (chosen) => {
      key = axes[chosen];
      along = meansAlong(experiment, key);
      redraw();
    });
    const measurePicker = picker("y axis", measures, measures.indexOf(measure), (chosen) => {
      measure = measures[chosen];
      redraw();
    });
    const keyPickers = axes.length > 1 ? [keyPicker] : [];
    return [...keyPickers, measurePicker, ...along.choice.pickers(redraw)];
  };
  return chartBoard(
    pickers,
    () => along.choice.panels(),
    (panel) => along.chart(panel, measure),
  );
}
