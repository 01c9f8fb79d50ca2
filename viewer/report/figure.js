/**
 * @typedef {object} Chart
 * @property {string} name Of the files that it saves as.
 * @property {string} caption
 * @property {object} spec For Vega.
 * @property {Record<string, unknown>[]} rows Its data.
 */

/**
 * As `csv_field` in results/storage/csv.h: text never becomes a formula.
 * @param {unknown} value
 */
function csvField(value) {
  if (typeof value === "number") return Number.isFinite(value) ? `${value}` : "";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  const text = valueText(value ?? "").replace(/^[=+\-@\t\r]/, "'$&");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {Record<string, unknown>[]} rows */
function csvText(rows) {
  const header = Object.keys(rows[0] ?? {});
  const lines = [header, ...rows.map((row) => header.map((column) => row[column]))];
  return lines.map((fields) => `${fields.map(csvField).join(",")}\n`).join("");
}

/** @param {object} spec */
function vegaView(spec) {
  const runtime = vega.parse(spec, CHART_STYLE);
  // Vega catches its own errors, and would leave an empty chart without a word.
  return new vega.View(runtime, { renderer: "svg", logLevel: 1 });
}

/**
 * A chart with its caption and the buttons that save it.
 * @param {Chart} chart
 */
function figure({ name, caption, spec, rows }) {
  const holder = element("div");
  const view = vegaView(spec).initialize(holder);
  view.runAsync();
  /** @type {(extension: string, type: string, make: () => string | Promise<string>) => Node} */
  const button = (extension, type, make) => {
    const onclick = async () => download(name, extension, new Blob([await make()], { type }));
    return element("button", { onclick }, `Save ${extension.toUpperCase()}`);
  };
  const footer = element(
    "figcaption",
    {},
    element("span", {}, caption),
    button("svg", "image/svg+xml", () => view.toSVG()),
    button("csv", "text/csv", () => csvText(rows)),
  );
  return element("figure", {}, holder, footer);
}

/** @param {Node[]} figures */
function chartRow(figures) {
  return element("div", { className: "charts" }, ...figures);
}
