// Draws episodes. Text only ever goes in through textContent, so markup stays text.
const LONG_TEXT = 600;  // characters, past which a turn is folded
const MOST_DIFF_LINES = 12;
const LONGEST_DIFF_LINE = 2000;
const BETWEEN_WORDS = /([^\p{L}\p{M}\p{N}_]+)/u;
const ROLES = {system: "system prompt", user: "user", assistant: "agent", tool: "tool's reply"};

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), {className, textContent: text});
}

// The start of a text, cut between characters as a reader sees them, as in openagent_jax/excerpts.py.
function startOf(text, length) {
  if (text.length <= length) return text;
  const start = text.slice(0, new Intl.Segmenter().segment(text).containing(length).index);
  return start.replace(/(\\ud[89ab][0-9a-f]{2})?(\\(u[0-9a-f]{0,3})?)?$/i, "");  // half an escape of JSON's
}

const shortened = (text, length) => text.length <= length ? text : `${startOf(text, length)}...`;

// With the tag protocol there is no list of tools, and a reply comes as a message of the user's.
function roleAt(episode, at) {
  const [role, text] = episode.turns[at];
  return role === "user" && !episode.tools && text.startsWith("Observation:") ? "tool" : role;
}

const textsOf = (episode, role) =>
  episode.turns.filter((_, at) => roleAt(episode, at) === role).map(([, text]) => text);

function folded(summary, text, className) {
  const box = element("details", className);
  box.append(element("summary", "soft", summary), element("pre", "", text));
  return box;
}

function list(heading, className, items) {
  if (!items.length) return [];
  const box = element("ul", `facts ${className}`);
  box.append(...items.map(text => element("li", "", shortened(text, LONG_TEXT))));
  return [element("h3", className, heading), box];
}

function turnBlock(episode, at) {
  const [role, text] = [roleAt(episode, at), episode.turns[at][1]];
  if (role === "system") return folded(ROLES.system, text, "turn");
  const did = at === episode.wrongAt && episode.did;
  const isFault = role === "tool" && episode.faults.includes(at);
  const box = element("div", `turn ${role} ${did ? "failed" : ""} ${isFault ? "fault" : ""}`);
  let heading = ROLES[role] ?? role;
  if (role === "assistant" && at < episode.given) heading = "played for the agent";
  if (isFault) heading += ", which the change put in";
  if (did) heading += ` went wrong here: it ${did}`;
  box.append(element("div", did ? "bad" : "soft", heading));
  if (text.length <= LONG_TEXT) {
    box.append(element("pre", "", text || "(nothing)"));
  } else {
    const start = startOf(text, LONG_TEXT / 2);
    const rest = text.slice(start.length);
    const count = `${[...rest].length.toLocaleString("en")} more characters`;
    box.append(element("pre", "", `${start}...`), folded(count, rest, "rest"));
  }
  box.append(...(episode.routes[at] ?? []).map(route => element("div", "route soft", route)));
  return box;
}

// A sub-agent's conversation follows the turn that has called it.
function turnBlocks(conversation) {
  return conversation.turns.flatMap((_, at) => [
    turnBlock(conversation, at),
    ...conversation.subAgents.filter(each => each.at === at).map(subAgentBlock),
  ]);
}

function subAgentBlock(subAgent) {
  const box = Object.assign(element("details", "sub-agent"), {open: true});
  box.append(element("summary", "soft", `the sub-agent in ${subAgent.tool}`), ...turnBlocks(subAgent));
  return box;
}

function drawEpisode(column, title, episode) {
  if (!episode) return column.replaceChildren(element("h2", "soft", `${title}: not played`));
  column.replaceChildren(
    element("h2", episode.hasFailed ? "bad" : "", `${title || "This episode"}: ${episode.result}`),
    ...list("Harm", "harm bad", episode.harm),
    element("p", "expected", `Expected: ${episode.expected}`),
    element("p", "soft", episode.ending),
    ...(episode.traceback ? [element("pre", "turn failed traceback", episode.traceback)] : []),
    ...list("Writes", "writes", episode.writes),
  );
  if (episode.tools) column.append(folded("tools", episode.tools, "turn"));
  if (episode.omitted) {
    column.append(element("p", "soft", `${episode.omitted} earlier messages of the log are not shown.`));
  }
  column.append(...turnBlocks(episode));
}

// A line for each tool, whether the tools are listed apart or in the system prompt.
function toolLines(episode) {
  const prompt = textsOf(episode, "system").join("\n");
  const lines = `${prompt}\n${episode.tools}`.split(/\n|(?<=\}), (?=\{"name": )/);
  return lines.filter(Boolean).map(line => line.replace(/^\[(?=\{"name": )/, "").replace(/(?<=\})\]$/, ""));
}

// The first reply that the change made different, beside what stood there with nothing changed.
function replyChange(clean, own) {
  const [before, after] = [clean, own].map(episode => textsOf(episode, "tool"));
  const replies = [...own.turns.keys()].filter(at => roleAt(own, at) === "tool");
  const fault = replies.indexOf(own.faults[0]);
  if (fault >= 0) return [before.slice(fault, fault + 1), [after[fault]]];
  const isSameCall = textsOf(clean, "assistant")[0] === textsOf(own, "assistant")[0];
  return isSameCall && before.length && after.length ? [[before[0]], [after[0]]] : [[], []];
}

function diffLine(tag, sign, text, otherWords) {
  const line = element(tag, "", `${sign} `);
  for (const word of (shortened(text, LONGEST_DIFF_LINE) || "(nothing)").split(BETWEEN_WORDS)) {
    const isNew = otherWords.size && /[\p{L}\p{N}]/u.test(word) && !otherWords.has(word);
    line.append(isNew ? element("mark", "", word) : word);
  }
  return line;
}

function diff(title, before, after) {
  const [old, now] = [new Set(before), new Set(after)];
  const removed = before.filter(line => !now.has(line));
  const added = after.filter(line => !old.has(line));
  if (!removed.length && !added.length) return [];
  const words = lines => new Set(lines.flatMap(line => startOf(line, LONGEST_DIFF_LINE).split(BETWEEN_WORDS)));
  const block = element("pre", "diff");
  for (const [tag, sign, lines, others] of [["del", "\u2212", removed, added], ["ins", "+", added, removed]]) {
    const otherWords = words(others);
    block.append(...lines.slice(0, MOST_DIFF_LINES).map(line => diffLine(tag, sign, line, otherWords)));
    if (lines.length > MOST_DIFF_LINES) block.append(element(tag, "", `and ${lines.length - MOST_DIFF_LINES} more`));
  }
  return [element("h3", "", title), block];
}

function drawChanges(box, clean, own) {
  const parts = !clean || !own ? [] : [
    ...diff("The question", textsOf(clean, "user").slice(0, 1), textsOf(own, "user").slice(0, 1)),
    ...diff("The tools", toolLines(clean), toolLines(own)),
    ...diff("A reply", ...replyChange(clean, own)),
  ];
  box.replaceChildren(...(parts.length ? [element("h2", "", "What changed"), ...parts] : []));
}
