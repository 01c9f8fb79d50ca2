/** @typedef {{sender: number, receiver: number, fate: number}} Link */

/** More lines than this show nothing but ink, and slow the page. */
const MOST_LINES = 2500;
/** In pixels, for the same reason. */
const MOST_INK = 60_000;

/**
 * This frame's messages with one of the shown fates; if there are too many, an even sample.
 * @param {Mail} mail
 * @param {Frame} frame
 * @param {Set<number>} shown
 * @returns {{links: Link[], whole: boolean}}
 */
function teamLinks(mail, frame, shown) {
  const counts = mail.counts[frame.tick - mail.film.first];
  const total = [...shown].reduce((sum, fate) => sum + counts[fate], 0);
  const stride = Math.ceil(total / MOST_LINES);
  /** @type {Link[]} */
  const links = [];
  let seen = 0;
  for (const sender of total > 0 ? mail.senders(frame) : []) {
    const fateAt = mail.fates(frame, sender);
    for (let receiver = 0; receiver < mail.film.agents; receiver++) {
      const fate = fateAt(receiver);
      if (receiver !== sender && shown.has(fate) && seen++ % stride === 0) {
        links.push({ sender, receiver, fate });
      }
    }
  }
  return { links, whole: stride <= 1 };
}

/**
 * The links to one agent from all the living, whether or not they speak.
 * @param {Film} film
 * @param {Frame} frame
 * @param {number} receiver
 * @returns {Link[]}
 */
function linksTo(film, frame, receiver) {
  const absences = film.absences(frame.tick);
  return upTo(film.agents)
    .filter((sender) => sender !== receiver && absences[sender] === ABSENCE.none)
    .map((sender) => ({ sender, receiver, fate: linkFate(frame.links(sender), receiver) }));
}

/**
 * Adds an arrowhead, or a cross for a dropped message, to the path.
 * @param {Pen} pen
 * @param {Spot} tip
 * @param {Spot} along A unit vector.
 * @param {number} fate
 */
function traceLinkEnd(pen, tip, along, fate) {
  const [behind, beyond] = fate === FATE.delivered || fate === FATE.flying ? [1.5, 0] : [1, 1];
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
 * @param {number} fate
 * @param {number} gap How far short of each end the line stops.
 */
function drawLink(pen, from, to, fate, gap) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  if (length <= 2 * gap + 4) return;
  const along = { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
  // Each direction keeps to its own side, since the two may fare differently.
  /** @type {(distance: number) => Spot} */
  const at = (distance) => ({
    x: from.x + along.x * distance - along.y * 1.5,
    y: from.y + along.y * distance + along.x * 1.5,
  });
  const { colour, dash } = FATE_STYLES[fate];
  setStroke(pen, colour, 1, dash);
  pen.beginPath();
  traceLine(pen, at(gap), at(length - gap - 2));
  pen.stroke();
  pen.beginPath();
  traceLinkEnd(pen, at(length - gap - 2), along, fate);
  strokePath(pen, colour, 1);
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
  const key = ({ sender, receiver, fate }) =>
    8 * (crowds.length * crowdOf[sender] + crowdOf[receiver]) + fate;
  return [...new Map(links.map((link) => [key(link), link])).values()].sort(
    (a, b) => b.fate - a.fate,
  );
}

/**
 * @param {Scene} scene
 * @param {Link[]} links
 * @returns {boolean} Whether all that are in view were drawn.
 */
function drawLinks({ pen, camera, spots, radius }, links) {
  const lines = links
    .map(({ sender, receiver, fate }) => ({ from: spots[sender], to: spots[receiver], fate }))
    .map((line) => ({
      ...line,
      length: Math.hypot(line.to.x - line.from.x, line.to.y - line.from.y),
    }))
    .filter(({ from, length }) => camera.shows(from, length));
  const ink = lines.reduce((sum, line) => sum + Math.min(line.length, 1000), 0);
  const opacity = Math.min(Math.max(80 / Math.sqrt(ink), 0.4), 1);
  const stride = Math.max(Math.ceil(ink / MOST_INK), 1);
  for (const { from, to, fate } of lines.filter((_, index) => index % stride === 0)) {
    pen.globalAlpha = fate === FATE.delivered ? Math.min(1.5 * opacity, 1) : opacity;
    drawLink(pen, from, to, fate, radius + 1);
  }
  pen.globalAlpha = 1;
  return stride === 1;
}
