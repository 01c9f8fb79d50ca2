/** @typedef {{sender: number, receiver: number, fate: number, addressed?: boolean}} Link */

/** More lines than this show nothing but ink, and slow the page. */
const MOST_LINES = 2500;
/** In pixels, for the same reason. */
const MOST_INK = 60_000;

/**
 * This frame's messages that pass the filter; if there are too many, an even sample.
 * @param {Frame} frame
 * @param {MessageFilter} filter
 * @returns {{links: Link[], whole: boolean}}
 */
function teamLinks(frame, { fates, round }) {
  const counts = countFates(frame, round);
  const stride = Math.ceil([...fates].reduce((sum, fate) => sum + counts[fate], 0) / MOST_LINES);
  /** @type {Link[]} */
  const links = [];
  let skip = 0;
  forEachRun(frame, round, ({ sender, to }, first, count, fate) => {
    if (!fates.has(fate)) return;
    for (; skip < count; skip += stride) {
      links.push({ sender, receiver: first + skip, fate, addressed: to !== BROADCAST });
    }
    skip -= count;
  });
  return { links, whole: stride <= 1 };
}

/**
 * The links to one slot from all the living, whether or not they speak.
 * @param {Trial} trial
 * @param {Frame} frame
 * @param {number} receiver
 * @returns {Link[]}
 */
function linksTo({ data }, frame, receiver) {
  if (!frame.hasLinks || frame.absences[receiver] !== PRESENT) return [];
  const unlisted = data.fates.indexOf("range");
  return upTo(data.orders ? data.settings.agents : data.slots)
    .filter((sender) => sender !== receiver && frame.absences[sender] === PRESENT)
    .map((sender) => ({ sender, receiver, fate: fateAt(frame.links(sender), receiver) ?? unlisted }));
}

/**
 * The addressed messages from and to one slot.
 * @param {Frame} frame
 * @param {number | null} round
 * @param {number} slot
 */
function addressedLinks(frame, round, slot) {
  /** @type {Link[]} */
  const links = [];
  forEachRun(frame, round, ({ sender, to }, receiver, _count, fate) => {
    if (to !== BROADCAST && (sender === slot || to === slot)) {
      links.push({ sender, receiver, fate, addressed: true });
    }
  });
  return links;
}

/**
 * Adds an arrowhead, or a cross for a dropped message, to the path.
 * @param {Pen} pen
 * @param {Spot} tip
 * @param {Spot} along A unit vector.
 * @param {number} fate
 */
function traceLinkEnd(pen, tip, along, fate) {
  const [behind, beyond] = fate === DELIVERED ? [1.5, 0] : [1, 1];
  for (const side of [-1, 1]) {
    const x = 3 * along.x + side * 2.5 * along.y;
    const y = 3 * along.y - side * 2.5 * along.x;
    pen.moveTo(tip.x - behind * x, tip.y - behind * y);
    pen.lineTo(tip.x + beyond * x, tip.y + beyond * y);
  }
}

/**
 * @param {Pen} pen
 * @param {Spot} from
 * @param {Spot} to
 * @param {{fate: number, addressed?: boolean}} link
 * @param {FateStyle} style
 * @param {number} gap How far short of each end the line stops.
 */
function drawLink(pen, from, to, { fate, addressed }, { colour, dash }, gap) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  if (length <= 2 * gap + 4) return;
  const along = { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
  // Each direction keeps to its own side, since the two may fare differently.
  /** @type {(distance: number) => Spot} */
  const at = (distance) => ({
    x: from.x + along.x * distance - along.y * 1.5,
    y: from.y + along.y * distance + along.x * 1.5,
  });
  const width = addressed ? 2.2 : 1;
  setStroke(pen, colour, width, dash);
  pen.beginPath();
  traceLine(pen, at(gap), at(length - gap - 2));
  pen.stroke();
  pen.beginPath();
  traceLinkEnd(pen, at(length - gap - 2), along, fate);
  strokePath(pen, colour, width);
}

/**
 * Between two crowds, one line stands for all with the same fate. Deliveries come last, on top.
 * @param {Link[]} links
 * @param {Float32Array} positions
 */
function bundled(links, positions) {
  const crowds = crowdsOf(positions);
  const crowdOf = new Uint32Array(positions.length / 2);
  crowds.forEach((crowd, number) => crowd.forEach((agent) => (crowdOf[agent] = number)));
  /** @param {Link} link */
  const key = ({ sender, receiver, fate, addressed }) =>
    512 * (crowds.length * crowdOf[sender] + crowdOf[receiver]) + 2 * fate + (addressed ? 1 : 0);
  return [...new Map(links.map((link) => [key(link), link])).values()].sort(
    (a, b) => b.fate - a.fate,
  );
}

/**
 * @param {Scene} scene
 * @param {Link[]} links
 * @param {FateStyle[]} styles
 * @returns {boolean} Whether all that are in view were drawn.
 */
function drawLinks({ pen, camera, spots, radius }, links, styles) {
  const lines = links
    .map((link) => ({ from: spots[link.sender], to: spots[link.receiver], link }))
    .map((line) => ({
      ...line,
      length: Math.hypot(line.to.x - line.from.x, line.to.y - line.from.y),
    }))
    .filter(({ from, length }) => camera.shows(from, length));
  const ink = lines.reduce((sum, line) => sum + Math.min(line.length, 1000), 0);
  // Many lines at full strength would be all that one sees.
  const opacity = Math.min(Math.max(36 / Math.sqrt(ink), 0.15), 1);
  const stride = Math.max(Math.ceil(ink / MOST_INK), 1);
  for (const { from, to, link } of lines.filter((_, index) => index % stride === 0)) {
    pen.globalAlpha = Math.min((link.addressed ? 2 : 1.4) * opacity, 1);
    drawLink(pen, from, to, link, styles[link.fate], radius + 1);
  }
  pen.globalAlpha = 1;
  return stride === 1;
}
