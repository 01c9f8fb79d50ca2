/**
 * Which messages are drawn.
 * @typedef {object} MessageFilter
 * @property {Set<number>} fates
 * @property {number | null} round Null takes all.
 */

/**
 * @param {number} fate
 * @param {FateStyle} style
 */
function fateSample(fate, style) {
  const canvas = element("canvas", { width: 68, height: 24 });
  penOf(canvas).scale(2, 2);
  drawLink(penOf(canvas), { x: 0, y: 4.5 }, { x: 32, y: 4.5 }, { fate }, style, 0);
  return canvas;
}

/** The table of fates, which is also the legend and picks what is drawn. */
class MessagePanel {
  /**
   * @param {ReplayData} data
   * @param {() => void} changed
   */
  constructor(data, changed) {
    const styles = fateStyles(data.fates);
    /** @type {MessageFilter} */
    this.filter = {
      fates: new Set(upTo(styles.length).filter((fate) => !styles[fate].hidden)),
      round: null,
    };
    this.counts = styles.map(() => ({ now: new Text(), soFar: new Text() }));
    const lines = styles.map((style, fate) => {
      const box = element("input", { type: "checkbox", checked: !style.hidden });
      box.onchange = () => {
        if (!this.filter.fates.delete(fate)) this.filter.fates.add(fate);
        changed();
      };
      const { now, soFar } = this.counts[fate];
      return [element("label", {}, box, fateSample(fate, style), style.label), now, soFar];
    });
    this.table = table(["at each receiver", "now", "so far"], lines);
    this.none = element("p", { className: "faint" }, "None in this trial.");
    fill("messages", this.table, this.none);

    const rounds = upTo(data.settings["radio.rounds"] ?? 1);
    const picker = byId("round", HTMLSelectElement);
    picker.hidden = rounds.length === 1;
    picker.append(new Option("all rounds"), ...rounds.map((n) => new Option(`round ${n + 1}`)));
    picker.onchange = () => {
      this.filter.round = rounds[picker.selectedIndex - 1] ?? null;
      changed();
    };
  }

  /**
   * @param {Trial} trial
   * @param {Frame} frame
   */
  show(trial, frame) {
    const occurs = trial.frame(trial.last).totals.map((total) => total > 0);
    countFates(frame, this.filter.round).forEach((count, fate) => {
      this.counts[fate].now.data = formatNumber(count);
      this.counts[fate].soFar.data = formatNumber(frame.totals[fate]);
      this.table.tBodies[0].rows[fate].hidden = !occurs[fate];
    });
    this.none.hidden = occurs.includes(true);
    this.table.hidden = !this.none.hidden;
  }
}
