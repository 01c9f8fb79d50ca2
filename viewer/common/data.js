/** @typedef {{kill?: string | number, cut?: unknown, at: number, back?: number}} Fault */

/** @returns {any} */
function pageData() {
  return JSON.parse(byId("data", HTMLScriptElement).text);
}

/**
 * @param {number} index
 * @returns {Promise<ArrayBuffer>}
 */
function pageBlob(index) {
  const letters = atob(document.querySelectorAll("script.blob")[index].textContent ?? "");
  const bytes = new Uint8Array(letters.length);
  for (let place = 0; place < letters.length; place++) bytes[place] = letters.charCodeAt(place);
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked).arrayBuffer();
}

/** Okabe and Ito's colours, which stay apart under the common kinds of colour blindness. */
const COLOURS = {
  blue: "#0072b2",
  vermilion: "#d55e00",
  green: "#009e73",
  purple: "#cc79a7",
  orange: "#e69f00",
  sky: "#56b4e9",
  black: "#1b1f24",
  grey: "#8a9099",
};

const WHOLE_NUMBERS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/**
 * Four significant digits, or all of the whole part.
 * @param {number | null} number
 */
function formatNumber(number) {
  if (number === null) return "–";
  return Math.abs(number) >= 1000 ? WHOLE_NUMBERS.format(number) : `${+number.toPrecision(4)}`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} count */
function upTo(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => string} nameOf
 */
function groupedBy(items, nameOf) {
  /** @type {Map<string, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const name = nameOf(item);
    if (!groups.get(name)?.push(item)) groups.set(name, [item]);
  }
  return groups;
}

/** @param {string} text */
function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
