// What the page says in words about a tick and about the selected agent.

/** @typedef {[string, Content][]} Facts */

/**
 * What is amiss in this tick.
 * @param {Trial} trial
 * @param {Frame} frame
 */
function faultLines(trial, { absences, cut }) {
  const lines = ABSENCES.flatMap(({ heading }, absence) => {
    const slots = upTo(absences.length).filter((slot) => absences[slot] === absence);
    if (absence === PRESENT || slots.length === 0) return [];
    return [`${heading}: ${trial.names(trial.coordinatorFirst(slots), 4)}`];
  });
  return cut ? [...lines, "Radio cut"] : lines;
}

/**
 * How many have each fate but delivery, or nothing if none has.
 * @param {Trial} trial
 * @param {{fate: number}[]} links
 */
function dropCounts(trial, links) {
  const lines = fateStyles(trial.data.fates).flatMap((style, fate) => {
    const count = links.filter((link) => link.fate === fate).length;
    if (fate === DELIVERED || count === 0) return [];
    return [element("div", {}, `${formatNumber(count)} ${style.label}`, fateSample(fate, style))];
  });
  return lines.length > 0 ? element("div", {}, ...lines) : null;
}

/**
 * @param {Trial} trial
 * @param {Frame} frame
 * @param {number} slot
 * @returns {Facts}
 */
function hearingFacts(trial, frame, slot) {
  if (!frame.hasLinks) return [];
  const links = linksTo(trial, frame, slot);
  const audible = links.filter(({ fate }) => fate === DELIVERED).map(({ sender }) => sender);
  const others = (trial.data.orders ? trial.agents : trial.data.slots) - 1;
  return [
    ["Can hear", others > 1 && audible.length === others ? "everyone" : trial.names(audible)],
    ["Cannot hear", dropCounts(trial, links) ?? "–"],
  ];
}

/**
 * @param {Trial} trial
 * @param {Frame} frame
 * @param {number} slot
 * @returns {Facts}
 */
function messageFacts(trial, frame, slot) {
  const incoming = messagesTo(frame, slot);
  const senders = incoming.filter(({ fate }) => fate === DELIVERED).map(({ sender }) => sender);
  const hasRounds = trial.data.settings["radio.rounds"] > 1;
  const sent = readMessages(frame.sent)
    .filter(({ sender }) => sender === slot)
    .map(({ round, to, bytes }) => {
      const addressee = to === BROADCAST ? "" : ` to ${trial.name(to)}`;
      return `${counted(bytes, "byte")}${addressee}${hasRounds ? ` in round ${round + 1}` : ""}`;
    });
  /** @type {Facts} */
  const facts = [["Has mail from", trial.names([...new Set(senders)].sort((a, b) => a - b))]];
  // What it cannot hear is listed already.
  const audible = incoming.filter(({ sender }) => fateAt(frame.links(sender), slot) === DELIVERED);
  const dropped = dropCounts(trial, frame.hasLinks ? audible : incoming);
  if (dropped) facts.push(["Mail dropped", dropped]);
  return [...facts, ["Sends", firstLines(sent) || "nothing"]];
}

/** @param {string[]} lines */
function firstLines(lines, most = 6) {
  const rest = lines.length > most ? [`and ${lines.length - most} more`] : [];
  return [...lines.slice(0, most), ...rest].join("\n");
}

/**
 * What the policy said of itself with `note` and `mark`.
 * @param {Frame} frame
 * @param {number} slot
 * @returns {Facts}
 */
function policyFacts({ notes, marks }, slot) {
  const texts = notes.filter((note) => note.slot === slot).map(({ text }) => text);
  const places = marks
    .filter((mark) => mark.slot === slot)
    .map(({ x, y, label }) => `${label} ${placeText(x, y)}`.trim());
  /** @type {Facts} */
  const facts = [
    ["Notes", texts.join("\n")],
    ["Marks", firstLines(places)],
  ];
  return facts.filter(([, text]) => text !== "");
}

/**
 * @param {number} x
 * @param {number} y
 */
function placeText(x, y) {
  return `(${formatNumber(x)}, ${formatNumber(y)})`;
}

/**
 * @param {Trial} trial
 * @param {Drawer} drawer
 * @param {Frame} frame
 * @param {number} agent
 * @returns {Facts}
 */
function actingFacts({ data }, drawer, frame, agent) {
  const action = frame.actions.subarray(agent * data.actionSize, (agent + 1) * data.actionSize);
  const order = frame.orders(agent);
  /** @type {Facts} */
  const facts = [];
  if (frame.rewards.length > 0) {
    facts.push(...drawer.sightFacts(frame, agent));
    facts.push(["Last reward", formatNumber(frame.rewards[agent])]);
  }
  if (data.orders) {
    facts.push(["Order", order.length > 0 ? drawer.actionText(frame, agent, order) : "none"]);
  }
  return [...facts, ["Action", drawer.actionText(frame, agent, action)]];
}

/**
 * @param {Trial} trial
 * @param {Drawer} drawer
 * @param {Frame} frame
 * @param {number} slot
 * @returns {Facts}
 */
function slotFacts(trial, drawer, frame, slot) {
  const isAgent = slot < trial.agents;
  const onRadio = isAgent || !trial.data.orders;
  const [x, y] = frame.positions.subarray(2 * slot);
  /** @type {Facts} */
  const place = onRadio && (!trial.placeless || drawer.locate) ? [["At", placeText(x, y)]] : [];
  const absence = frame.absences[slot];
  if (absence !== PRESENT) return [...place, ["State", ABSENCES[absence].state]];
  if (frame.end) return place;
  if (!onRadio) return [["Sees", "everything"], ...policyFacts(frame, slot)];
  return [
    ...place,
    ...policyFacts(frame, slot),
    ...(isAgent ? actingFacts(trial, drawer, frame, slot) : []),
    ...hearingFacts(trial, frame, slot),
    ...messageFacts(trial, frame, slot),
  ];
}
