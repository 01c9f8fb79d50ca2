/** Plays one trial, and keeps the page in step with it. */
class Player {
  /**
   * @param {Film} film
   * @param {Set<number>} shownFates
   */
  constructor(film, shownFates) {
    this.film = film;
    this.shownFates = shownFates;
    this.mail = new Mail(film);
    this.drawer = makeDrawer(film);
    this.stage = new Stage(film, this.drawer);
    this.timeline = new Timeline(film);
    this.messages = new MessagePanel(this.mail, shownFates, () => this.refresh());
    this.scrubber = byId("scrubber", HTMLInputElement);
    this.scrubber.min = `${film.first}`;
    this.scrubber.max = `${film.last}`;
    /** A tick, and the share of the way to the next. */
    this.time = film.first;
    /** @type {number | null} */
    this.selected = null;
    this.focus = this.focusOn(film.frames[0]);
    /** @type {number | null} The pending animation frame. */
    this.playing = null;
    fill("key", this.drawer.key);
    fill("notice", filmNotice(film));
    byId("notice", HTMLElement).hidden = filmNotice(film) === "";
  }

  get tick() {
    return Math.floor(this.time);
  }

  /**
   * Pauses there.
   * @param {number} tick
   */
  seek(tick) {
    if (this.playing !== null) cancelAnimationFrame(this.playing);
    this.playing = null;
    fill("play", "Play");
    this.time = Math.min(Math.max(tick, this.film.first), this.film.last);
    this.refresh();
  }

  toggle() {
    if (this.playing !== null) {
      this.seek(this.tick);
      return;
    }
    if (this.time >= this.film.last) this.seek(this.film.first);
    fill("play", "Pause");
    this.playing = requestAnimationFrame((now) => this.advance(now, now));
  }

  /**
   * @param {number} then
   * @param {number} now In milliseconds.
   */
  advance(then, now) {
    const before = this.tick;
    // A hidden tab gets no frames, and should not find the film over when it is back.
    const seconds = Math.min(now - then, 250) / 1000;
    this.time += seconds * Number(byId("speed", HTMLSelectElement).value);
    if (this.time >= this.film.last) {
      this.seek(this.film.last);
      return;
    }
    if (this.tick === before) this.draw();
    else this.refresh();
    this.playing = requestAnimationFrame((next) => this.advance(now, next));
  }

  /** @param {number | null} agent */
  select(agent) {
    this.selected = agent;
    byId("agent", HTMLSelectElement).value = `${agent ?? ""}`;
    this.refresh();
  }

  /** Updates all that depends on the tick or the selection. */
  refresh() {
    const { film, mail, drawer, selected, tick } = this;
    const frame = film.frame(tick);
    this.scrubber.value = `${tick}`;
    fill("clock", `Tick ${tick} of ${film.trial.ticks}`);
    fill("banner", ...faultLines(film, tick).map((line) => element("div", {}, line)));
    fill("world", factList(drawer.worldFacts(frame)));
    fill(
      "inspector",
      selected === null
        ? element("p", { className: "faint" }, "Click an agent for what it sees and hears.")
        : factList(agentFacts(mail, drawer, frame, selected)),
    );
    this.messages.show(tick);
    this.focus = this.focusOn(frame);
    this.draw();
  }

  /**
   * @param {Frame} frame
   * @returns {Focus}
   */
  focusOn(frame) {
    const { film, selected, shownFates } = this;
    if (selected === null) {
      const { links, whole } = teamLinks(this.mail, frame, shownFates);
      return { selected, links: bundled(links, frame.positions), whole, audible: new Set() };
    }
    const alive = film.absences(frame.tick)[selected] === ABSENCE.none;
    const links = alive ? linksTo(film, frame, selected) : [];
    const heard = links.filter(({ fate }) => fate === FATE.delivered);
    return {
      selected,
      links: bundled(
        links.filter(({ fate }) => shownFates.has(fate)),
        frame.positions,
      ),
      whole: true,
      audible: new Set(heard.map(({ sender }) => sender)),
    };
  }

  draw(density = devicePixelRatio) {
    const { selected, whole } = this.focus;
    const allDrawn = this.stage.draw(this.time, this.focus, density);
    this.timeline.draw(this.time);
    const notes = [
      selected !== null &&
        `Lines lead to ${this.film.name(selected)}; those it cannot hear are pale.`,
      !(whole && allDrawn) && "Too many lines: a sample is drawn.",
    ];
    fill("messages-note", notes.filter(Boolean).join(" "));
  }

  save() {
    const printDensity = 3;
    const name = `trial ${this.film.trial.trial} tick ${this.tick}`;
    this.draw(printDensity);
    this.stage.snapshot((picture) => download(name, "png", picture));
    this.draw();
  }
}
