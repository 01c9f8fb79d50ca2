/**
 * What viewer/live_view.cpp sends before each batch of frames.
 * @typedef {object} WorldStatus
 * @property {number} next The number of the frame to ask for next.
 * @property {boolean} paused
 * @property {number} pace Ticks a second; 0 is full speed.
 * @property {ProcessState[]} processes By slot; none if the run has only one.
 * @property {boolean} mayKill
 * @property {{result: Result | null, notice: string} | null} ending
 */

/**
 * The token is in the page's own address.
 * @param {string} path
 * @param {"GET" | "POST"} method
 */
async function askWorld(path, method) {
  const response = await fetch(`/${path}${location.search}`, { method });
  if (!response.ok) throw new Error(await response.text());
  return response.arrayBuffer();
}

/**
 * The feed finds out for itself if the world is gone, and shows what came of the command.
 * @param {string} path
 */
function tellWorld(path) {
  askWorld(path, "POST").catch(() => {});
}

/** Feeds the page from a running world. */
class LiveFeed {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.processes = new ProcessPanel(viewer.data);
    this.controls = new WorldControls();
    /** @type {Trial | undefined} */
    this.trial = undefined;
    this.pace = Infinity;
    byId("follow", HTMLElement).onclick = () => viewer.player?.follow(this.pace);
    showLiveControls(true);
  }

  async run() {
    for (let next = 0; ; ) {
      const buffer = await askWorld(`frames/${next}`, "GET").catch(() => null);
      if (!buffer) return this.end({ result: null, notice: "The world no longer answers." });
      const reader = new ArrayReader(buffer);
      /** @type {WorldStatus} */
      const status = reader.json();
      next = status.next;
      this.pace = status.pace || Infinity;
      if (!reader.done) this.take(reader);
      this.controls.show(status, this.trial !== undefined);
      this.processes.show(status);
      if (status.ending) return this.end(status.ending);
    }
  }

  /** @param {ArrayReader} reader It holds at least one frame. */
  take(reader) {
    let { trial } = this;
    while (!reader.done) {
      const frame = reader.frame();
      // A retried trial starts again, and a page that fell far behind has missed some ticks.
      if (!trial || frame.tick !== trial.last + 1) {
        const summary = { trial: frame.trial, ticks: 0, result: null, notice: "" };
        trial = new Trial(this.viewer.data, summary);
      }
      trial.add(frame);
      trial.summary.ticks = frame.tick;
    }
    if (!trial) return;
    trial.forgetOldest();
    const isNew = trial !== this.trial;
    this.trial = trial;
    const player = isNew ? this.viewer.show(trial) : this.viewer.player;
    player?.takeNewFrames();
    if (isNew || player?.followedPace !== null) player?.follow(this.pace);
    else player.refresh();
  }

  /** @param {{result: Result | null, notice: string}} ending */
  end({ result, notice }) {
    const { data, player } = this.viewer;
    showLiveControls(false);
    const outcome = result && `Ended with ${data.metric} ${formatNumber(result.value)}`;
    fill("world-state", outcome ?? (player ? "Stopped" : notice));
    if (!player) return;
    Object.assign(player.trial.summary, { result, notice });
    player.takeNewFrames();
    player.seek(player.followedPace === null ? player.tick : Infinity);
  }
}

feedViewer = (viewer) => new LiveFeed(viewer).run();
