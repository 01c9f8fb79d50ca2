/** The table of fates, which is also the legend and picks what is drawn. */
class MessagePanel {
  /**
   * @param {Mail} mail
   * @param {Set<number>} shown
   * @param {() => void} changed
   */
  constructor(mail, shown, changed) {
    this.mail = mail;
    const total = mail.totals[mail.totals.length - 1];
    this.rows = upTo(FATE_STYLES.length)
      .filter((fate) => total[fate] > 0)
      .map((fate) => ({ fate, now: new Text(), soFar: new Text() }));
    const lines = this.rows.map(({ fate, now, soFar }) => {
      const box = element("input", { type: "checkbox", checked: shown.has(fate) });
      box.onchange = () => {
        if (!shown.delete(fate)) shown.add(fate);
        changed();
      };
      return [element("label", {}, box, fateSample(fate), FATE_STYLES[fate].label), now, soFar];
    });
    const header = [
      "at each receiver",
      "now",
      mail.film.first > 0 ? `from ${mail.film.first}` : "so far",
    ];
    fill("messages", lines.length === 0 ? "None in this trial." : table(header, lines));
  }

  /** @param {number} tick */
  show(tick) {
    const index = tick - this.mail.film.first;
    for (const { fate, now, soFar } of this.rows) {
      now.data = formatNumber(this.mail.counts[index][fate]);
      soFar.data = formatNumber(this.mail.totals[index][fate]);
    }
  }
}

/** @param {number} fate */
function fateSample(fate) {
  const canvas = element("canvas", { width: 68, height: 24 });
  penOf(canvas).scale(2, 2);
  drawLink(penOf(canvas), { x: 0, y: 4.5 }, { x: 32, y: 4.5 }, fate, 0);
  return canvas;
}

/**
 * What is amiss in this tick.
 * @param {Film} film
 * @param {number} tick
 */
function faultLines(film, tick) {
  const absences = film.absences(tick);
  /** @type {(absence: number, state: string) => string[]} */
  const line = (absence, state) => {
    const slots = upTo(absences.length).filter((slot) => absences[slot] === absence);
    return slots.length > 0 ? [`${state}: ${film.names(film.coordinatorFirst(slots), 4)}`] : [];
  };
  return [
    ...line(ABSENCE.planned, "Dead"),
    ...line(ABSENCE.missed, "No answer"),
    ...(isRadioCut(film, tick) ? ["Radio cut"] : []),
  ];
}

/**
 * @param {Film} film
 * @param {Frame} frame
 * @param {number} agent
 * @returns {[string, Content][]}
 */
function hearingFacts(film, frame, agent) {
  const links = linksTo(film, frame, agent);
  /** @param {number} fate */
  const senders = (fate) => links.filter((link) => link.fate === fate).map((link) => link.sender);
  const unheard = upTo(FATE_STYLES.length)
    .filter((fate) => fate !== FATE.delivered && senders(fate).length > 0)
    .map((fate) => {
      const text = `${formatNumber(senders(fate).length)} ${FATE_STYLES[fate].label}`;
      return element("div", {}, text, fateSample(fate));
    });
  const audible = senders(FATE.delivered);
  const everyone = audible.length > 1 && audible.length === film.agents - 1;
  return [
    ["Can hear", everyone ? "everyone" : film.names(audible)],
    ["Cannot hear", unheard.length > 0 ? element("div", {}, ...unheard) : "–"],
  ];
}

/**
 * @param {Mail} mail
 * @param {Drawer} drawer
 * @param {Frame} frame
 * @param {number} agent
 * @returns {[string, Content][]}
 */
function agentFacts(mail, drawer, frame, agent) {
  const { film } = mail;
  const [x, y] = frame.positions.subarray(2 * agent);
  /** @type {[string, Content]} */
  const place = ["At", `(${formatNumber(x)}, ${formatNumber(y)})`];
  const absence = film.absences(frame.tick)[agent];
  if (absence !== ABSENCE.none) {
    return [place, ["State", absence === ABSENCE.planned ? "dead" : "gave no answer"]];
  }
  if (!film.step(frame.tick)) return [place, ...hearingFacts(film, frame, agent)];
  const size = film.data.actionSize;
  const action = frame.actions.subarray(agent * size, (agent + 1) * size);
  const [order, bytes] = [frame.orders(agent), frame.sentBytes[agent]];
  const inbox = mail.inbox(frame.tick, agent);
  /** @type {[string, Content][]} */
  const orders = [["Order", order.length > 0 ? drawer.actionText(frame, agent, order) : "none"]];
  return [
    place,
    ...drawer.sightFacts(frame, agent),
    ...hearingFacts(film, frame, agent),
    ["Has mail from", inbox ? film.names(inbox) : "not on this page"],
    ["Last reward", formatNumber(frame.rewards[agent])],
    ...(film.data.coordinator ? orders : []),
    ["Action", drawer.actionText(frame, agent, action)],
    ["Sends", bytes > 0 ? counted(bytes, "byte") : "nothing"],
  ];
}

/**
 * What a viewer should know before trusting the film.
 * @param {Film} film
 */
function filmNotice({ trial, last }) {
  const notes = [
    !trial.result && `The recording was cut short after ${counted(trial.ticks, "tick")}.`,
    trial.result?.finished === false && "The step limit ended this trial.",
    trial.result?.degraded && "Degraded: some answers missed their deadline.",
    last < trial.ticks &&
      `The rest did not fit: muster replay --from ${last + 1} shows what follows.`,
  ];
  return notes.filter(Boolean).join(" ");
}
