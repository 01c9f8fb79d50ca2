const SPEEDS = [1, 2, 5, 10, 30, 100, 300];

/** @param {number} speed */
function speedOption(speed) {
  return new Option(`${counted(speed, "tick")}/s`, `${speed}`);
}

/** The page around the player, which stays as trials come and go. */
class Viewer {
  /** @param {ReplayData} data */
  constructor(data) {
    this.data = data;
    /** @type {Player | undefined} */
    this.player = undefined;
    this.messages = new MessagePanel(data, () => this.player?.refresh());
    const { settings, setting, noun, toml, slots } = data;
    const title = settings.name || `${settings.domain}: ${settings.policy}`;
    document.title = `${title} – Muster replay`;
    fill("title", title);
    const team = counted(settings.agents, data.scenery?.names ? "agent" : noun);
    const facts = [team, setting, `radio ${settings["radio.model"]}`];
    fill("subtitle", [settings.name && settings.policy, ...facts].filter(Boolean).join(" · "));
    fill("scenario", toml);
    const agents = byId("agent", HTMLSelectElement);
    agents.add(new Option("none", ""));
    for (const slot of upTo(slots)) agents.add(new Option(slotName(data, slot), `${slot}`));
    fill("speed", ...SPEEDS.map(speedOption));
    new ResizeObserver(() => this.player?.draw()).observe(byId("stage", HTMLElement));
  }

  /** @param {Trial} trial */
  show(trial) {
    const earlier = this.player;
    earlier?.seek(0);
    const player = new Player(trial, this.messages);
    this.player = player;
    player.select(earlier?.selected ?? null);
    if (!earlier) byId("speed", HTMLSelectElement).value = `${player.drawer.ticksPerSecond}`;
    wireTransport(player);
    wireMap(player);
    document.body.dataset.trial = `${trial.summary.trial}`;
    return player;
  }
}

/**
 * Offers the trials whose frames are in the page.
 * @param {Viewer} viewer
 */
function playRecordings(viewer) {
  const { data } = viewer;
  const picker = byId("trial", HTMLSelectElement);
  for (const { trial, result } of data.trials) {
    picker.add(new Option(`${trial}${result ? `: ${data.metric} ${formatNumber(result.value)}` : ""}`));
  }
  const open = async () => {
    const index = picker.selectedIndex;
    const trial = new Trial(data, data.trials[index]);
    const reader = new ArrayReader(await pageBlob(index));
    if (index !== picker.selectedIndex) return;
    while (!reader.done) trial.add(reader.frame());
    viewer.show(trial);
  };
  picker.onchange = open;
  open();
}

/** @type {(viewer: Viewer) => void} Feeds the page. The scripts of the live page replace it. */
let feedViewer = playRecordings;

addEventListener("DOMContentLoaded", () => feedViewer(new Viewer(pageData())));
