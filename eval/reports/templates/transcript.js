// Draws episodes. Text only ever goes in through textContent, so markup stays text.
const LONG_TEXT = 600;  // characters, past which a turn is folded
const MOST_DIFF_LINES = 12;
const ROLES = {system: "system prompt", user: "user", assistant: "agent", tool: "tool's reply"};

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), {className, textContent: text});
}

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

function turnBlock(role, text, wrong, isFault) {
  if (role === "system") return folded(ROLES.system, text, "turn");
  const box = element("div", `turn ${role} ${wrong ? "failed" : ""} ${isFault ? "fault" : ""}`);
  let heading = ROLES[role] ?? role;
  if (isFault) heading += ", which the change put in";
  if (wrong) heading += ` went wrong here: it ${wrong}`;
  box.append(element("div", wrong ? "bad" : "soft", heading));
  if (text.length <= LONG_TEXT) {
    box.append(element("pre", "", text || "(nothing)"));
  } else {
    const shown = LONG_TEXT / 2;
    const rest = `${(text.length - shown).toLocaleString("en")} more characters`;
    box.append(element("pre", "", text.slice(0, shown)), folded(rest, text.slice(shown), "rest"));
  }
  return box;
}

function drawEpisode(column, title, episode) {
  column.replaceChildren();
  if (!episode) return;
  const result = episode.error !== null ? "lost to an error" : episode.right ? "right" : "wrong";
  column.append(
    element("h2", episode.right ? "" : "bad", title ? `${title}: ${result}` : `This episode: ${result}`),
    element("p", "expected", `Expected: ${episode.expected}`),
    element("p", "soft", episode.error ?? episode.ending),
  );
  if (episode.tools) column.append(folded("tools", episode.tools, "turn"));
  if (episode.omitted) {
    column.append(element("p", "soft", `${episode.omitted} earlier messages of the log are not shown.`));
  }
  episode.turns.forEach(([, text], at) => {
    const role = roleAt(episode, at);
    const wrong = at === episode.wrongAt && PAGE.classes[episode.failure];
    column.append(turnBlock(role, text, wrong, role === "tool" && isFaultReply(episode, text)));
  });
}

function isFaultReply(episode, text) {
  const reply = text.replace(/^Observation: ?/, "");
  return episode.faults.some(start => start ? reply.startsWith(start) : !reply);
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
  const fault = after.findIndex(text => isFaultReply(own, text));
  if (fault >= 0) return [before.slice(fault, fault + 1), [after[fault]]];
  const isSameCall = textsOf(clean, "assistant")[0] === textsOf(own, "assistant")[0];
  return isSameCall && before.length && after.length ? [[before[0]], [after[0]]] : [[], []];
}

function diffLine(tag, sign, text, otherWords) {
  const line = element(tag, "", `${sign} `);
  for (const word of (text.slice(0, 2000) || "(nothing)").split(/([^\p{L}\p{N}_]+)/u)) {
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
  const words = lines => new Set(lines.flatMap(line => line.slice(0, 2000).split(/[^\p{L}\p{N}_]+/u)));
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
