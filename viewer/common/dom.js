// Pages are built from nodes and never from markup, so users' text stays text.

/** @typedef {Node | string} Content */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Content[]} content
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties = {}, ...content) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...content);
  return made;
}

/**
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} id
 * @param {Content[]} content
 */
function fill(id, ...content) {
  byId(id, HTMLElement).replaceChildren(...content);
}

/**
 * @param {string[]} header
 * @param {Content[][]} rows
 * @param {number} textColumns The columns after these hold numbers.
 */
function table(header, rows, textColumns = 1) {
  /** @type {(tag: "th" | "td", cells: Content[]) => HTMLElement} */
  const line = (tag, cells) =>
    element(
      "tr",
      {},
      ...cells.map((cell, column) =>
        element(tag, { className: column < textColumns ? "" : "number" }, cell),
      ),
    );
  const body = element("tbody");
  for (const row of rows) body.append(line("td", row));
  return element("table", {}, element("thead", {}, line("th", header)), body);
}

/** @param {[string, Content][]} pairs */
function factList(pairs) {
  const facts = pairs.map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value)),
  );
  return element("dl", {}, ...facts);
}

/**
 * @param {string} stem
 * @param {string} extension
 * @param {Blob} content
 */
function download(stem, extension, content) {
  const words = stem.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const href = URL.createObjectURL(content);
  element("a", { href, download: `${words.join("-").slice(0, 100)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
