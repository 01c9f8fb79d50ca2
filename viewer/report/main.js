const VERDICTS = ["holds", "does not hold", "undecided", "calibrated"];

/**
 * @param {string} title
 * @param {string[]} facts
 */
function setTitle(title, facts) {
  document.title = `${title} – Muster report`;
  fill("title", title);
  fill("subtitle", facts.join(" · "));
}

/** @param {Experiment} experiment */
function showExperiment(experiment) {
  const { kind, name, domain, axes, cells, trials, digest } = experiment;
  const [{ policy, agents, setting, radio, problem }] = cells;
  if (kind === "run") {
    const facts = [
      `policy ${policy}`,
      counted(agents, "agent"),
      `setting ${setting}`,
      `radio ${radio}`,
      ...Object.entries(problem)
        .filter(([aspect]) => aspect !== "setting")
        .map(([aspect, value]) => `${aspect}: ${value}`),
    ];
    setTitle(name || `${domain}: ${policy}`, facts);
  } else {
    const settings = [...new Set(cells.map((cell) => cell.setting))].filter(Boolean);
    const facts = [counted(cells.length, "cell"), counted(trials ?? 0, "trial")];
    setTitle(name || `${domain}: ${axes.join(" × ") || policy}`, [...facts, settings.join(", ")]);
  }
  fill("report", ...experimentSections(experiment));
  fill("colophon", `Muster ${experiment.muster}${digest ? ` · digest ${digest}` : ""}`);
}

/**
 * @param {Experiment[]} experiments
 * @param {string} verdict
 */
function countVerdicts(experiments, verdict) {
  const claims = experiments.flatMap((experiment) => experiment.reproduction?.claims ?? []);
  return claims.filter((claim) => claim.verdict === verdict).length;
}

/**
 * @param {{quick: boolean, changes: string[], muster: string, experiments: string[]}} summary
 * @param {Experiment[]} experiments
 */
async function showReproduction(summary, experiments) {
  setTitle("The papers, reproduced", [
    counted(experiments.length, "experiment"),
    ...(summary.quick ? ["quick: a tenth of the trials"] : []),
    ...(summary.changes.length > 0 ? [`changed by ${summary.changes.join(" ")}`] : []),
  ]);
  const titles = experiments.map(({ name }, index) => name || summary.experiments[index]);
  const rows = experiments.map((experiment, index) => [
    element("a", { href: `#experiment-${index}` }, titles[index]),
    experiment.reproduction?.source ?? "",
    ...VERDICTS.map((verdict) => `${countVerdicts([experiment], verdict) || ""}`),
  ]);
  fill(
    "report",
    factList(
      VERDICTS.map((verdict) => [capitalized(verdict), `${countVerdicts(experiments, verdict)}`]),
    ),
    element(
      "p",
      { className: "faint" },
      "Calibrated: the model was fitted to these values, so a match is no evidence.",
    ),
    table(["experiment", "source", ...VERDICTS], rows, 2),
  );
  fill("colophon", `Muster ${summary.muster}`);
  for (const [index, experiment] of experiments.entries()) {
    const title = element("h2", { id: `experiment-${index}` }, titles[index]);
    byId("report", HTMLElement).append(
      element("section", {}, title, ...experimentSections(experiment)),
    );
    // The page stays responsive while the later charts are drawn.
    await new Promise((resume) => setTimeout(resume));
  }
}

async function startReport() {
  const data = pageData();
  /** @type {Experiment[]} */
  const experiments = await Promise.all(data.experiments.map(loadExperiment));
  if (data.reproduction) await showReproduction(data.reproduction, experiments);
  else showExperiment(experiments[0]);
  document.body.dataset.ready = "yes";
}

addEventListener("DOMContentLoaded", startReport);
