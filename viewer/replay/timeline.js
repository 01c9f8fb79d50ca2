/** @typedef {{label: string, colour: string, spans: Spans}} Track */

const MOST_TRACKS = 4;
const TRACK_HEIGHT = 16;
const CURVE_HEIGHT = 46;

/**
 * A track for the coordinator, for the first few agents who are ever absent, and for radio cuts.
 * The last agents share a track, which is darker where more of them are absent.
 * @param {Trial} trial
 * @returns {Track[]}
 */
function faultTracks(trial) {
  const slots = trial.coordinatorFirst([...trial.outages.keys()]);
  const groups = slots.slice(0, MOST_TRACKS - 1).map((slot) => [slot]);
  if (slots.length >= MOST_TRACKS) groups.push(slots.slice(MOST_TRACKS - 1));
  const word = trial.summary.result?.degraded === false ? "dead" : "absent";
  const tracks = groups.map((group) => ({
    label: `${trial.names(group, 1)} ${word}`,
    colour: group[0] === trial.agents ? "#f0b48a" : `rgb(150 160 175 / ${group[1] ? 20 : 55}%)`,
    spans: group.flatMap((slot) => trial.outages.get(slot) ?? []),
  }));
  const cuts = { label: "radio cut", colour: "#9ad8c4", spans: trial.cuts };
  return trial.cuts.length > 0 ? [...tracks, cuts] : tracks;
}

/**
 * A trial has its curve only once it has ended. Until then the rewards stand in for it.
 * @param {Trial} trial
 */
function curveOf({ data, summary: { result }, rewards }) {
  if (result) return { points: result.curve, stride: data.curveStride, label: data.curveLabel };
  const points = Array.from(rewards, (reward) => reward ?? 0);
  if (points.some((reward) => reward > 0)) return { points, stride: 1, label: "mean reward" };
  return { points: points.map((reward) => -reward), stride: 1, label: "mean penalty" };
}

/** The trial's curve and its faults, above the scrubber. */
class Timeline {
  /** @param {Trial} trial */
  constructor(trial) {
    this.trial = trial;
    /** @type {Track[]} */
    this.tracks = [];
    this.canvas = byId("timeline", HTMLCanvasElement);
    this.curve = curveOf(trial);
    this.width = 1;
  }

  /** Takes in the frames that the trial has now. */
  update() {
    this.tracks = faultTracks(this.trial);
    this.curve = curveOf(this.trial);
    this.canvas.style.height = `${CURVE_HEIGHT + this.tracks.length * TRACK_HEIGHT}px`;
  }

  /** @param {number} tick */
  x(tick) {
    return ((tick - this.trial.first) / Math.max(this.trial.last - this.trial.first, 1)) * this.width;
  }

  /** @param {number} x */
  tickAt(x) {
    return this.trial.first + Math.round((x / this.width) * (this.trial.last - this.trial.first));
  }

  /** @param {number} time */
  draw(time) {
    const pen = freshPen(this.canvas);
    this.width = this.canvas.clientWidth;
    pen.font = "11px Arial, sans-serif";
    pen.textBaseline = "middle";
    if (this.curve.points.length > 0) this.drawCurve(pen);
    this.tracks.forEach((track, row) =>
      this.drawTrack(pen, track, CURVE_HEIGHT + row * TRACK_HEIGHT),
    );
    pen.fillStyle = COLOURS.black;
    pen.fillRect(Math.min(this.x(time), this.width - 1.5), 0, 1.5, this.canvas.clientHeight);
  }

  /** @param {Pen} pen */
  drawCurve(pen) {
    const { points, stride, label } = this.curve;
    const low = points.reduce((a, b) => Math.min(a, b), 0);
    const high = points.reduce((a, b) => Math.max(a, b), 0);
    /** @param {number} value */
    const y = (value) => CURVE_HEIGHT - ((value - low) / (high - low || 1)) * (CURVE_HEIGHT - 14);
    pen.beginPath();
    pen.moveTo(this.x(0), y(0));
    points.forEach((value, point) => {
      pen.lineTo(this.x(point * stride), y(value));
      pen.lineTo(this.x((point + 1) * stride), y(value));
    });
    pen.lineTo(this.x(points.length * stride), y(0));
    fillPath(pen, "#b7d5e8");
    pen.fillStyle = "#5b636e";
    pen.textAlign = "right";
    pen.fillText(`${capitalized(label)}, up to ${formatNumber(high)}`, this.width - 6, 6);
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
    const left = Math.min(Math.max(this.x(spans[0][0]), 0) + 5, this.width - pen.measureText(label).width - 5);
    pen.fillText(label, left, top + 2 + TRACK_HEIGHT / 2);
  }
}
