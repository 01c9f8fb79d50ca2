// What all charts share. Users' text reaches Vega as data or as a title, never as an expression.

const CHART_SIZE = { width: 470, height: 270, padding: 6 };
const CHART_FONT = "Helvetica, Arial, sans-serif";

const SERIES_COLOURS = Object.values(COLOURS);
const SERIES_SHAPES = [
  "circle",
  "square",
  "triangle-up",
  "diamond",
  "triangle-down",
  "cross",
  "triangle-left",
];
const SERIES_DASHES = [
  [1, 0],
  [7, 3],
  [2, 2],
  [8, 3, 2, 3],
  [12, 4],
];

/** Ends the name of a series that is a bound. It is drawn in grey, with a dash for its points. */
const BOUND = " (bound)";
const BOUND_GREYS = ["#7b828c", "#3d434b", "#aab0b8"];
const BOUND_SHAPE = "M-1.6,-0.3H1.6V0.3H-1.6Z";
const BOUND_DASH = [4, 4];

const CHART_STYLE = {
  background: "white",
  text: { font: CHART_FONT, fontSize: 12, fill: COLOURS.black },
  title: {
    font: CHART_FONT,
    fontSize: 13,
    anchor: "start",
    frame: "group",
    limit: 470,
    offset: 8,
    subtitleFont: CHART_FONT,
    subtitleFontSize: 11,
    subtitleColor: "#5b636e",
  },
  axis: {
    labelFont: CHART_FONT,
    labelFontSize: 12,
    labelLimit: 260,
    labelOverlap: true,
    labelSeparation: 5,
    titleFont: CHART_FONT,
    titleFontSize: 13,
    titleFontWeight: "normal",
    titlePadding: 8,
    domainColor: "#5b636e",
    tickColor: "#5b636e",
    gridColor: "#e8eaed",
  },
  axisX: { zindex: 1 },
  legend: {
    labelFont: CHART_FONT,
    labelFontSize: 12,
    labelLimit: 440,
    titleFont: CHART_FONT,
    titleFontSize: 12,
    titleLimit: 440,
    columnPadding: 14,
    rowPadding: 3,
    orient: "bottom",
    direction: "horizontal",
    offset: 10,
  },
};

/**
 * The notes are part of the chart, so that they stay with it when it is saved.
 * @param {string} text
 * @param {string[]} notes
 */
function chartTitle(text, notes) {
  if (notes.length === 0) return text || undefined;
  return text
    ? { text, subtitle: notes }
    : { text: notes, fontSize: 11, fontWeight: "normal", color: "#5b636e" };
}

/**
 * Colour, shape and dashes by series. Their cycles differ in length, so that many stay apart.
 * @param {string[]} series
 */
function seriesScales(series) {
  const rivals = series.filter((name) => !name.endsWith(BOUND));
  const bounds = series.filter((name) => name.endsWith(BOUND));
  /** @type {(name: string, ofRivals: unknown[], ofBounds: unknown[]) => object} */
  const scale = (name, ofRivals, ofBounds) => ({
    name,
    type: "ordinal",
    domain: [...rivals, ...bounds],
    range: [
      ...rivals.map((_, place) => ofRivals[place % ofRivals.length]),
      ...bounds.map((_, place) => ofBounds[place % ofBounds.length]),
    ],
  });
  return [
    scale("colour", SERIES_COLOURS, BOUND_GREYS),
    scale("shape", SERIES_SHAPES, [BOUND_SHAPE]),
    scale("dash", SERIES_DASHES, [BOUND_DASH]),
    scale("link", [SERIES_DASHES[0]], [BOUND_DASH]),
  ];
}

/**
 * @param {string} title
 * @param {string[]} series
 * @param {object} channels
 */
function seriesLegends(title, series, channels) {
  const longest = Math.max(...series.map((label) => label.length));
  const columns = Math.max(Math.floor(CHART_SIZE.width / (44 + 6.5 * longest)), 1);
  return title === "" ? [] : [{ title, columns, ...channels }];
}

/**
 * A scale that holds all these points, so that charts side by side can share it.
 * @param {"x" | "y"} name
 * @param {{mean: number | null, low: number | null, high: number | null, published?: number | null}[]} points
 */
function valueScale(name, points) {
  const numbers = points.flatMap(({ mean, low, high, published }) => [mean, low, high, published]);
  const domain = vega.extent(numbers.filter(Number.isFinite)) ?? [0, 1];
  const zero = domain[0] < 0.2 * domain[1];
  return { name, range: name === "x" ? "width" : "height", domain, nice: true, zero };
}

/**
 * @param {string} scale
 * @param {string} field
 */
function scaled(scale, field) {
  return { scale, field };
}

/**
 * @param {string} type
 * @param {string} data
 * @param {Record<string, unknown>} channels A plain value stands for a constant.
 */
function mark(type, data, channels) {
  const entries = Object.entries(channels).map(([channel, value]) => [
    channel,
    typeof value === "object" ? value : { value },
  ]);
  return { type, from: { data }, encode: { update: Object.fromEntries(entries) } };
}

/**
 * Draws the marks once for each series, from the data set `series`.
 * @param {object[]} marks
 */
function perSeries(marks) {
  return {
    type: "group",
    from: { facet: { name: "series", data: "points", groupby: "series" } },
    marks,
  };
}

const LINE_LEGEND = {
  stroke: "colour",
  strokeDash: "dash",
  symbolType: "stroke",
  symbolSize: 600,
  symbolStrokeWidth: 2,
  clipHeight: 14,
};

/**
 * A line through each series' means, over a band for their intervals.
 * @param {object} x
 */
function bandMarks(x) {
  const colour = scaled("colour", "series");
  const band = mark("area", "series", {
    x,
    y: scaled("y", "low"),
    y2: scaled("y", "high"),
    fill: colour,
    fillOpacity: 0.17,
  });
  const line = mark("line", "series", {
    x,
    y: scaled("y", "mean"),
    stroke: colour,
    strokeDash: scaled("dash", "series"),
    strokeWidth: 1.7,
  });
  return [perSeries([band]), perSeries([line])];
}

/**
 * The data set `points`; without an interval, a point's bounds are its mean.
 * @param {{mean: number | null, low: number | null, high: number | null}[]} points
 */
function pointData(points) {
  const values = points
    .filter((point) => point.mean !== null)
    .map((point) => ({ ...point, low: point.low ?? point.mean, high: point.high ?? point.mean }));
  return { name: "points", values };
}
