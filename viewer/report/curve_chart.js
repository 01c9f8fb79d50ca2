/** A curve has faded once it stays below this share of the peak. */
const FADED = 0.002;

/** @param {Cell} cell */
function curvePoints({ curve }) {
  /** @param {number} index */
  const number = (index) => (Number.isNaN(curve[index]) ? null : +curve[index].toPrecision(7));
  return upTo(curve.length / 4).map((point) => ({
    tick: curve[4 * point],
    mean: number(4 * point + 1),
    low: number(4 * point + 2),
    high: number(4 * point + 3),
  }));
}

/**
 * The last tick of all, and the last at which any curve is clear of zero.
 * @param {Cell[]} cells
 */
function curveEnds(cells) {
  let [whole, faded] = [0, 0];
  for (const { curve } of cells) {
    const sizes = upTo(curve.length / 4).map((point) => Math.abs(curve[4 * point + 1]));
    const peak = sizes.reduce((a, b) => Math.max(a, b), 0);
    sizes.forEach((size, point) => {
      whole = Math.max(whole, curve[4 * point]);
      if (size >= FADED * peak) faded = Math.max(faded, curve[4 * point]);
    });
  }
  return { whole, faded };
}

/**
 * @param {Fault[]} faults
 * @param {number} end
 */
function outageData(faults, end) {
  const values = faults
    .filter((fault) => !("crash" in fault) && fault.at < end)
    .map(({ kill, at, back }, row) => {
      const victim = typeof kill === "number" ? `agent ${kill}` : kill;
      const label = kill === undefined ? "radio cut" : `${victim} dead`;
      return {
        at,
        back: Math.min(back ?? end, end),
        label: row < 4 ? label : "",
        top: 14 + 14 * row,
      };
    });
  return { name: "outages", values };
}

/**
 * @param {Experiment} experiment
 * @param {Panel} panel
 * @param {boolean} whole Whether to draw on after the curves have faded.
 * @returns {Chart}
 */
function curveChart(experiment, { cells, title, legend, series, seriesOf, peers }, whole) {
  const end = curveEnds(peers)[whole ? "whole" : "faded"];
  const points = cells.flatMap((cell) =>
    curvePoints(cell).map((point) => ({ ...point, series: seriesOf(cell) })),
  );
  const label = capitalized(experiment.curve_label);
  const peerPoints = peers.flatMap(curvePoints);
  // Near zero an interval may dip below it, though the quantity cannot.
  const dips = peerPoints.some(({ low }) => (low ?? 0) < 0);
  const floor = dips && peerPoints.every(({ mean }) => (mean ?? 0) >= 0) ? { domainMin: 0 } : {};
  const spec = {
    ...CHART_SIZE,
    title: chartTitle(title, cellCaveats(cells)),
    data: [
      pointData(points.filter((point) => point.tick <= end)),
      outageData(experiment.faults, end),
    ],
    scales: [
      { name: "x", range: "width", domain: [0, end || 1] },
      { ...valueScale("y", peerPoints), clamp: true, ...floor },
      ...seriesScales(series),
    ],
    axes: [
      { scale: "x", orient: "bottom", title: "Tick", tickCount: 8, tickMinStep: 1 },
      { scale: "y", orient: "left", title: label, tickCount: 6, grid: true },
    ],
    legends: seriesLegends(legend, series, LINE_LEGEND),
    marks: [
      mark("rect", "outages", {
        x: scaled("x", "at"),
        x2: scaled("x", "back"),
        y: 0,
        y2: CHART_SIZE.height,
        fill: COLOURS.grey,
        fillOpacity: 0.16,
      }),
      mark("text", "outages", {
        x: scaled("x", "at"),
        dx: 4,
        y: { field: "top" },
        text: { field: "label" },
      }),
      ...bandMarks(scaled("x", "tick")),
    ],
  };
  const rows = cells.flatMap((cell) =>
    curvePoints(cell).map((point) => ({ ...cell.keys, ...point })),
  );
  return { name: `${label} ${title}`, caption: meansCaption(cells, "bands"), spec, rows };
}

/** @param {Experiment} experiment */
function curveBoard(experiment) {
  const choice = new CellChoice(experiment, null);
  const overall = curveEnds(experiment.cells);
  const fades = overall.faded < 0.8 * overall.whole;
  let whole = !fades;
  /** @param {() => void} redraw */
  const rangePicker = (redraw) =>
    picker("ticks", ["until the curves fade", "all"], Number(whole), (chosen) => {
      whole = chosen === 1;
      redraw();
    });
  return chartBoard(
    (redraw) => [...choice.pickers(redraw), ...(fades ? [rangePicker(redraw)] : [])],
    () => choice.panels(),
    (panel) => curveChart(experiment, panel, whole),
  );
}
