// The transcript viewer. Text only ever goes in through textContent, so markup stays text.
const packs = document.querySelectorAll('script[type="application/gzip"]');
const [shift, kind, task] = ["shift", "kind", "task"].map(id => document.getElementById(id));
const unpacked = new Map();

async function read(pack) {
  const bytes = Uint8Array.from(atob(pack.textContent), letter => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const {texts, episodes} = await new Response(stream).json();
  const whole = text => typeof text === "number" ? texts[text] : text;
  return episodes.map(row => ({
    ...Object.fromEntries(KEYS.map((key, at) => [key, row[at]])),
    turns: row.at(-2).map(([role, text]) => [role, whole(text)]),
    tools: whole(row.at(-1)),
  }));
}

function episodesOf(number) {
  if (!unpacked.has(number)) unpacked.set(number, read(packs[number]));
  return unpacked.get(number);
}

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), {className, textContent: text});
}

function block(role, text, failure) {
  const folded = role === "system" || role === "tools";
  const box = element(folded ? "details" : "div", `turn ${role} ${failure ? "failed" : ""}`);
  const heading = failure ? `${role}: went wrong here (${failure})` : role;
  box.append(element(folded ? "summary" : "div", failure ? "bad" : "soft", heading), element("pre", "", text));
  return box;
}

const classOf = episode => episode.failure ?? (episode.error === null ? "success" : "lost");

function draw(id, episode) {
  const column = document.getElementById(id);
  column.replaceChildren();
  if (!episode) return;
  const wanted = !episode.solvable ? "a refusal" : episode.expected ?? "a change of state";
  column.append(
    element("h3", "", `${id}: ${classOf(episode)}`),
    element("p", "soft", episode.error ?? `Expected ${wanted}; the ending is ${episode.ending}.`),
  );
  if (episode.tools) column.append(block("tools", episode.tools));
  episode.turns.forEach(([role, text], at) =>
    column.append(block(role, text, at === episode.failure_turn && episode.failure)));
}

async function show(changed) {
  const number = Number(shift.value);
  const [clean, own] = await Promise.all([episodesOf(0), episodesOf(number)]);
  if (number !== Number(shift.value)) return;  // another was chosen meanwhile
  if (changed === shift) {
    const counts = new Map();
    for (const episode of own) counts.set(classOf(episode), (counts.get(classOf(episode)) ?? 0) + 1);
    const affected = name => own.filter(episode => episode.affected && classOf(episode) === name).length;
    const order = [...counts].sort((a, b) =>
      (a[0] === "success") - (b[0] === "success") || affected(b[0]) - affected(a[0]) || b[1] - a[1]);
    kind.replaceChildren(...order.map(([name, count]) => new Option(`${name} (${count})`, name)));
  }
  if (changed !== task) {
    const chosen = own.filter(episode => classOf(episode) === kind.value);
    chosen.sort((a, b) => b.affected - a.affected);
    task.replaceChildren(...chosen.map(episode => new Option(episode.task, episode.task)));
  }
  const same = episode => episode.task === task.value;
  draw("clean", clean.find(same));
  draw("shifted", number && own.find(same));
}

for (const control of [shift, kind, task]) control.addEventListener("change", () => show(control));
for (const link of document.querySelectorAll("[data-show]")) {
  link.addEventListener("click", () => { shift.value = link.dataset.show; show(shift); });
}
show(shift);
