/** @typedef {{label: string, colour: string, spans: [number, number][]}} Track */

const MOST_TRACKS = 4;
const TRACK_HEIGHT = 16;
const CURVE_HEIGHT = 46;

/**
 * The spans of ticks, each up to but without its end, in which something holds.
 * @param {Film} film
 * @param {(frame: Frame) => boolean} holds
 */
function spansWhere(film, holds) {
  /** @type {[number, number][]} */
  const spans = [];
  for (const { tick } of film.frames.filter((frame) => film.step(frame.tick) && holds(frame))) {
    const latest = spans.at(-1);
    if (latest?.[1] === tick) latest[1]++;
    else spans.push([tick, tick + 1]);
  }
  return spans;
}

/**
 * @param {Film} film
 * @param {number} tick
 */
function isRadioCut(film, tick) {
  /** @type {Fault[]} */
  const faults = film.data.settings.faults ?? [];
  return faults.some(({ cut, at, back }) => cut && at <= tick && tick < (back ?? Infinity));
}

/**
 * A track for the coordinator, for the first few agents who are ever absent, and for radio cuts.
 * @param {Film} film
 * @returns {Track[]}
 */
function faultTracks(film) {
  /** @type {Set<number>} */
  const everAbsent = new Set();
  for (const { absences } of film.frames) {
    absences.forEach((absence, slot) => absence === ABSENCE.none || everAbsent.add(slot));
  }
  const slots = film.coordinatorFirst([...everAbsent]);
  const groups = slots.slice(0, MOST_TRACKS - 1).map((slot) => [slot]);
  if (slots.length >= MOST_TRACKS) groups.push(slots.slice(MOST_TRACKS - 1));
  const word = film.trial.result?.degraded === false ? "dead" : "absent";
  const tracks = groups.map((group) => ({
    label: `${film.names(group, 1)} ${word}`,
    colour: group[0] === film.agents ? "#f0b48a" : "#c4cad2",
    spans: spansWhere(film, ({ absences }) =>
      group.some((slot) => absences[slot] !== ABSENCE.none),
    ),
  }));
  const spans = spansWhere(film, ({ tick }) => isRadioCut(film, tick));
  return spans.length > 0 ? [...tracks, { label: "radio cut", colour: "#9ad8c4", spans }] : tracks;
}

/** The trial's curve and its faults, above the scrubber. */
class Timeline {
  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    this.tracks = faultTracks(film);
    this.curve = film.trial.result?.curve ?? [];
    this.canvas = byId("timeline", HTMLCanvasElement);
    this.canvas.style.height = `${CURVE_HEIGHT + this.tracks.length * TRACK_HEIGHT}px`;
    this.width = 1;
  }

  /** @param {number} tick */
  x(tick) {
    return ((tick - this.film.first) / Math.max(this.film.last - this.film.first, 1)) * this.width;
  }

  /** @param {number} x */
  tickAt(x) {
    return this.film.first + Math.round((x / this.width) * (this.film.last - this.film.first));
  }

  /** @param {number} time */
  draw(time) {
    const pen = freshPen(this.canvas);
    this.width = this.canvas.clientWidth;
    pen.font = "11px Arial, sans-serif";
    pen.textBaseline = "middle";
    if (this.curve.length > 0) this.drawCurve(pen);
    this.tracks.forEach((track, row) =>
      this.drawTrack(pen, track, CURVE_HEIGHT + row * TRACK_HEIGHT),
    );
    pen.fillStyle = COLOURS.black;
    pen.fillRect(Math.min(this.x(time), this.width - 1.5), 0, 1.5, this.canvas.clientHeight);
  }

  /** @param {Pen} pen */
  drawCurve(pen) {
    const { curveStride, curveLabel } = this.film.data;
    const low = this.curve.reduce((a, b) => Math.min(a, b), 0);
    const high = this.curve.reduce((a, b) => Math.max(a, b), 0);
    /** @param {number} value */
    const y = (value) => CURVE_HEIGHT - ((value - low) / (high - low || 1)) * (CURVE_HEIGHT - 14);
    pen.beginPath();
    pen.moveTo(this.x(0), y(0));
    this.curve.forEach((value, point) => {
      pen.lineTo(this.x(point * curveStride), y(value));
      pen.lineTo(this.x((point + 1) * curveStride), y(value));
    });
    pen.lineTo(this.x(this.curve.length * curveStride), y(0));
    fillPath(pen, "#b7d5e8");
    pen.fillStyle = "#5b636e";
    pen.textAlign = "right";
    pen.fillText(`${capitalized(curveLabel)}, up to ${formatNumber(high)}`, this.width - 6, 6);
  }

  /**
   * @param {Pen} pen
   * @param {Track} track
   * @param {number} top
   */
  drawTrack(pen, { label, colour, spans }, top) {
    pen.fillStyle = colour;
    for (const [begin, end] of spans) {
      pen.fillRect(
        this.x(begin),
        top + 2,
        Math.max(this.x(end) - this.x(begin), 2),
        TRACK_HEIGHT - 2,
      );
    }
    pen.fillStyle = COLOURS.black;
    pen.textAlign = "left";
    const left = Math.min(this.x(spans[0][0]) + 5, this.width - pen.measureText(label).width - 5);
    pen.fillText(label, left, top + 2 + TRACK_HEIGHT / 2);
  }
}
