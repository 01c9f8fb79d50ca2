const SPEEDS = [1, 2, 5, 10, 30, 100, 300];

/** @param {ReplayData} data */
function describeReplay({ settings, setting, noun, toml, trials, metric }) {
  const title = settings.name || `${settings.domain}: ${settings.policy}`;
  document.title = `${title} – Muster replay`;
  fill("title", title);
  const facts = [counted(settings.agents, noun), setting, `radio ${settings["radio.model"]}`];
  fill("subtitle", [...(settings.name ? [settings.policy] : []), ...facts].join(" · "));
  fill("scenario", toml);
  for (const { trial, result } of trials) {
    const outcome = result ? `${metric} ${formatNumber(result.value)}` : "cut short";
    byId("trial", HTMLSelectElement).add(new Option(`${trial}: ${outcome}`));
  }
  const agents = byId("agent", HTMLSelectElement);
  agents.add(new Option("none", ""));
  for (const agent of upTo(settings.agents)) agents.add(new Option(`${noun}_${agent}`, `${agent}`));
  fill("speed", ...SPEEDS.map((speed) => new Option(`${counted(speed, "tick")}/s`, `${speed}`)));
}

function startReplay() {
  /** @type {ReplayData} */
  const data = pageData();
  describeReplay(data);
  // Most pairs of a large team are out of range, and their lines would hide the rest.
  const shownFates = new Set(upTo(FATE_STYLES.length).filter((fate) => fate !== FATE.range));
  const picker = byId("trial", HTMLSelectElement);
  /** @type {Player | undefined} */
  let player;

  const open = async () => {
    const index = picker.selectedIndex;
    const film = new Film(data, data.trials[index], await pageBlob(index));
    if (index !== picker.selectedIndex) return;
    const earlier = player;
    earlier?.seek(0);
    player = new Player(film, shownFates);
    player.select(earlier?.selected ?? null);
    if (!earlier) byId("speed", HTMLSelectElement).value = `${player.drawer.ticksPerSecond}`;
    wireTransport(player);
    wireMap(player);
    document.body.dataset.trial = `${film.trial.trial}`;
  };
  picker.onchange = open;
  new ResizeObserver(() => player?.draw()).observe(byId("stage", HTMLElement));
  open();
}

addEventListener("DOMContentLoaded", startReplay);
