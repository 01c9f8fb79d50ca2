/** Plays one trial, and keeps the page in step with it. */
class Player {
  /**
   * @param {Trial} trial It has at least one frame.
   * @param {MessagePanel} messages
   */
  constructor(trial, messages) {
    this.trial = trial;
    this.messages = messages;
    this.drawer = makeDrawer(trial);
    this.stage = new Stage(trial, this.drawer);
    this.timeline = new Timeline(trial);
    this.scrubber = byId("scrubber", HTMLInputElement);
    /** A tick, and the share of the way to the next. */
    this.time = trial.first;
    /** @type {number | null} */
    this.selected = null;
    /** @type {Focus} */
    this.focus = { selected: null, links: [], whole: true };
    /** @type {number | null} The pending animation frame. */
    this.playing = null;
    /** @type {number | null} While it follows a running world, that world's ticks a second. */
    this.followedPace = null;
    fill("key", this.drawer.key);
    this.takeNewFrames();
  }

  get tick() {
    return Math.floor(this.time);
  }

  takeNewFrames() {
    const { trial, drawer } = this;
    for (let tick = trial.last; trial.frame(tick).positions.length === 0; tick--) {
      const frame = trial.frame(tick);
      frame.positions = drawer.locate?.(frame) ?? ringOf(trial.data.slots);
    }
    this.time = Math.max(this.time, trial.first);
    this.scrubber.min = `${trial.first}`;
    this.scrubber.max = `${trial.last}`;
    this.timeline.update();
    fill("notice", trial.summary.notice);
    byId("notice", HTMLElement).hidden = trial.summary.notice === "";
  }

  /**
   * Pauses there.
   * @param {number} tick
   */
  seek(tick) {
    if (this.playing !== null) cancelAnimationFrame(this.playing);
    this.playing = this.followedPace = null;
    fill("play", "Play");
    this.time = Math.min(Math.max(tick, this.trial.first), this.trial.last);
    this.refresh();
  }

  toggle() {
    if (this.playing !== null) {
      this.seek(this.tick);
      return;
    }
    if (this.time >= this.trial.last) this.seek(this.trial.first);
    fill("play", "Pause");
    this.playing = requestAnimationFrame((now) => this.advance(now, now));
  }

  /**
   * Glides on to the newest frame.
   * @param {number} pace The world's, in ticks a second.
   */
  follow(pace) {
    this.followedPace = pace;
    this.time = Math.max(this.time, this.trial.last - 2);
    this.playing ??= requestAnimationFrame((now) => this.advance(now, now));
    this.refresh();
  }

  /**
   * @param {number} then
   * @param {number} now In milliseconds.
   */
  advance(then, now) {
    const { tick, followedPace, trial } = this;
    // A hidden tab gets no frames, and should not find the trial over when it is back.
    const seconds = Math.min(now - then, 250) / 1000;
    this.time += seconds * (followedPace ?? Number(byId("speed", HTMLSelectElement).value));
    if (this.time < trial.last) {
      if (this.tick === tick) this.draw();
      else this.refresh();
      this.playing = requestAnimationFrame((next) => this.advance(now, next));
    } else if (followedPace === null) {
      this.seek(trial.last);
    } else {
      [this.time, this.playing] = [trial.last, null];
      this.refresh();
    }
  }

  /** @param {number | null} slot */
  select(slot) {
    this.selected = slot;
    byId("agent", HTMLSelectElement).value = `${slot ?? ""}`;
    this.refresh();
  }

  /** Updates all that depends on the tick or the selection. */
  refresh() {
    const { trial, drawer, selected, tick } = this;
    const frame = trial.frame(tick);
    this.scrubber.value = `${tick}`;
    byId("follow", HTMLElement).ariaPressed = `${this.followedPace !== null}`;
    fill("clock", `Tick ${tick} of ${trial.summary.ticks}`);
    fill("banner", ...faultLines(trial, frame).map((line) => element("div", {}, line)));
    fill("world", factList(drawer.worldFacts(frame)));
    fill(
      "inspector",
      selected === null
        ? element("p", { className: "faint" }, "Click an agent for what it sees and hears.")
        : factList(slotFacts(trial, drawer, frame, selected)),
    );
    this.messages.show(trial, frame);
    this.focus = this.focusOn(frame);
    this.draw();
  }

  /**
   * @param {Frame} frame
   * @returns {Focus}
   */
  focusOn(frame) {
    const { trial, selected } = this;
    const { filter } = this.messages;
    if (selected === null || !frame.hasLinks || (selected === trial.agents && trial.data.orders)) {
      const { links, whole } = teamLinks(frame, filter);
      return { selected, links: bundled(links, frame.positions), whole };
    }
    const links = linksTo(trial, frame, selected);
    const heard = links.filter(({ fate }) => fate === DELIVERED);
    const shown = [...links, ...addressedLinks(frame, filter.round, selected)].filter(({ fate }) =>
      filter.fates.has(fate),
    );
    return {
      selected,
      links: bundled(shown, frame.positions),
      whole: true,
      audible: new Set(heard.map(({ sender }) => sender)),
    };
  }

  draw(density = devicePixelRatio) {
    const { selected, whole, audible, links } = this.focus;
    const allDrawn = this.stage.draw(this.time, this.focus, density);
    this.timeline.draw(this.time);
    const notes = [
      selected !== null &&
        audible &&
        `Lines lead to ${this.trial.name(selected)}; those it cannot hear are pale.`,
      links.some((link) => link.addressed) && "Thick lines are addressed messages.",
      !(whole && allDrawn) && "Too many lines: a sample is drawn.",
    ];
    fill("messages-note", notes.filter(Boolean).join(" "));
  }

  save() {
    const printDensity = 3;
    const name = `trial ${this.trial.summary.trial} tick ${this.tick}`;
    this.draw(printDensity);
    this.stage.snapshot((picture) => download(name, "png", picture));
    this.draw();
  }
}
