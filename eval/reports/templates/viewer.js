// Picks the episode that the address names, as in #view=fatal_error&kind=right&task=7.
// All state is in the address, so each episode has a link and Back works.
const byId = id => document.getElementById(id);
const [overview, viewer] = ["overview", "viewer"].map(byId);
const LONGEST_OPTION = 70;  // characters
const decompressed = new Map();
let overviewScroll = 0;
let overviewFocus = null;

async function decompress(name) {
  const script = [...document.querySelectorAll("[data-transcripts]")].find(each => each.dataset.transcripts === name);
  if (!script) return [];
  const bytes = Uint8Array.from(atob(script.textContent), letter => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const {texts, episodes} = await new Response(stream).json();
  const whole = text => typeof text === "number" ? texts[text] : text;
  function restore(conversation) {
    conversation.turns = conversation.turns.map(([role, text]) => [role, whole(text)]);
    conversation.tools = whole(conversation.tools);
    conversation.subAgents.forEach(restore);
  }
  episodes.forEach(restore);
  return episodes;
}

function episodesOf(name) {
  if (!decompressed.has(name)) decompressed.set(name, decompress(name));
  return decompressed.get(name);
}

function address(parts) {
  return `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`;
}

// Each option's value is the address that it leads to.
function fill(id, options, chosen) {
  const select = byId(id);
  select.replaceChildren(...options.map(([text, parts]) => new Option(text, address(parts))));
  select.selectedIndex = chosen;
  select.parentElement.hidden = id === "target" && options.length < 3;
}

function link(id, parts) {
  if (parts) byId(id).href = address(parts);
  else byId(id).removeAttribute("href");
}

function showOverview() {
  if (!overview.hidden) return;
  overview.hidden = false;
  viewer.hidden = true;
  overviewFocus?.focus();
  window.scrollTo(0, overviewScroll);
}

// Each episode of a view with its partner. In a comparison, either side may lack one.
async function pairsOf(view) {
  const [episodes, partners] = await Promise.all([episodesOf(view.own), episodesOf(view.beside)]);
  const byPartner = new Map(partners.map(episode => [episode.partner, episode]));
  const paired = new Set(episodes.map(episode => episode.partner));
  const alone = view.beside === "clean" ? [] : partners.filter(episode => !paired.has(episode.partner));
  return [
    ...episodes.map(own => ({...own, own, beside: byPartner.get(own.partner)})),
    ...alone.map(beside => ({...beside, beside})),
  ];
}

// The kind to open with: harm or a crash, or else the commonest failure, or else the first.
function firstKind(kinds, count) {
  const failures = kinds.filter(([, text]) => text.startsWith("Failed")).map(([kind]) => kind);
  const first = kinds[0]?.[0];
  return failures.includes(first) ? failures.sort((a, b) => count(b) - count(a))[0] : first;
}

function drawPair(view, pair) {
  const hasTwoSides = pair && (pair.beside || view.beside && view.beside !== "clean");
  byId("question").textContent = pair?.question ?? "";
  drawChanges(byId("changes"), view.beside === "clean" && pair?.beside, pair?.own);
  drawEpisode(byId("beside"), view.left, pair?.beside);
  drawEpisode(byId("own"), view.right, pair?.own);
  byId("beside").hidden = !hasTwoSides;
  byId("own").hidden = !pair;
}

async function show() {
  const hash = location.hash;
  const asked = Object.fromEntries(new URLSearchParams(hash.slice(1)));
  if (!asked.view) return showOverview();
  const view = PAGE.views.find(each => each.id === asked.view) ?? {id: asked.view, title: asked.view, about: ""};
  const all = await pairsOf(view);
  if (hash !== location.hash) return;  // another was chosen meanwhile

  const target = asked.target;
  const targets = [...new Set(all.map(pair => pair.target).filter(Boolean))];
  const ofTarget = all.filter(pair => !target || pair.target === target);
  const ofKind = kind => ofTarget.filter(pair => pair.kinds.includes(kind));
  const count = kind => ofKind(kind).length;
  const kinds = PAGE.kinds.filter(([kind]) => count(kind));
  const isAsked = pair => pair.task === asked.task && (!asked.of || pair.target === asked.of);
  // A link to a task holds even if its episode has since been played again, and ended otherwise.
  const named = ofKind(asked.kind).find(isAsked) ?? ofTarget.find(isAsked);
  const kind = named && !named.kinds.includes(asked.kind) ? named.kinds[0] : asked.kind ?? firstKind(kinds, count);
  const chosen = ofKind(kind);
  const shown = asked.task ? named : chosen[0];
  const at = chosen.indexOf(shown);
  const parts = pair => pair && {view: view.id, target, kind, task: pair.task, of: pair.target};
  const label = (pair, number) => {
    const tool = pair.target && !target ? ` (${pair.target})` : "";
    return `${number + 1}. ${shortened(pair.question, LONGEST_OPTION)}${tool}`;
  };

  fill("view", PAGE.views.map(each => [each.title, {view: each.id}]), PAGE.views.indexOf(view));
  const tools = targets.map(name => [name, {view: view.id, target: name}]);
  fill("target", [["all", {view: view.id}], ...tools], targets.indexOf(target) + 1);
  const outcomes = kinds.map(([name, text]) => [`${text} (${count(name)})`, {view: view.id, target, kind: name}]);
  fill("kind", outcomes, kinds.findIndex(([name]) => name === kind));
  fill("episode", chosen.map((pair, number) => [label(pair, number), parts(pair)]), at);
  link("previous", shown && parts(chosen[at - 1]));
  link("next", shown && parts(chosen[at + 1]));
  byId("place").textContent = shown ? `${at + 1} of ${chosen.length}` : "";
  byId("missing").hidden = Boolean(shown);
  byId("view-title").textContent = view.title;
  byId("view-about").textContent = view.about;
  drawPair(view, shown);
  if (viewer.hidden) {
    overviewScroll = window.scrollY;
    overviewFocus = document.activeElement;
    overview.hidden = true;
    viewer.hidden = false;
    byId("view-title").focus();
    window.scrollTo(0, 0);
  }
}

for (const select of viewer.querySelectorAll("select")) {
  select.addEventListener("change", () => { location.hash = select.value; });
}
history.scrollRestoration = "manual";
window.addEventListener("hashchange", show);
show();
