// Picks the episode that the address names, as in #view=fatal_error&kind=right&task=7.
// All state is in the address, so each episode has a link and Back works.
const byId = id => document.getElementById(id);
const [overview, viewer] = ["overview", "viewer"].map(byId);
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
  for (const episode of episodes) {
    episode.turns = episode.turns.map(([role, text]) => [role, whole(text)]);
    episode.tools = whole(episode.tools);
  }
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

async function show() {
  const hash = location.hash;
  const asked = Object.fromEntries(new URLSearchParams(hash.slice(1)));
  const view = PAGE.views.find(each => each.id === asked.view);
  if (!view) return showOverview();
  const [all, partners] = await Promise.all([episodesOf(view.own), episodesOf(view.beside)]);
  if (hash !== location.hash) return;  // another was chosen meanwhile

  const target = asked.target;
  const targets = [...new Set(all.map(episode => episode.target).filter(Boolean))];
  const ofTarget = all.filter(episode => !target || episode.target === target);
  const count = kind => ofTarget.filter(episode => episode.kind === kind).length;
  const kinds = PAGE.kinds.filter(([kind]) => count(kind) || kind === asked.kind);
  const failures = kinds.map(([kind]) => kind).filter(kind => kind in PAGE.classes);
  const kind = asked.kind ?? failures.sort((a, b) => count(b) - count(a))[0] ?? kinds[0]?.[0];
  const chosen = ofTarget.filter(episode => episode.kind === kind);
  const isAsked = episode => episode.task === asked.task && (!asked.of || episode.target === asked.of);
  const at = Math.max(0, chosen.findIndex(isAsked));
  const parts = episode => episode && {view: view.id, target, kind, task: episode.task, of: episode.target};
  const label = episode => episode.target && !target ? `${episode.task}, ${episode.target}` : episode.task;

  fill("view", PAGE.views.map(each => [each.title, {view: each.id}]), PAGE.views.indexOf(view));
  const tools = targets.map(name => [name, {view: view.id, target: name}]);
  fill("target", [["all", {view: view.id}], ...tools], targets.indexOf(target) + 1);
  const outcomes = kinds.map(([name, text]) => [`${text} (${count(name)})`, {view: view.id, target, kind: name}]);
  fill("kind", outcomes, kinds.findIndex(([name]) => name === kind));
  fill("episode", chosen.map(episode => [label(episode), parts(episode)]), at);
  link("previous", parts(chosen[at - 1]));
  link("next", parts(chosen[at + 1]));
  byId("place").textContent = chosen.length ? `${at + 1} of ${chosen.length}` : "There is no such episode.";
  byId("view-title").textContent = view.title;
  byId("view-about").textContent = view.about;

  const own = chosen[at];
  const partner = own && partners.find(episode => episode.partner === own.partner);
  drawChanges(byId("changes"), view.beside === "clean" && partner, own);
  drawEpisode(byId("beside"), view.left, partner);
  drawEpisode(byId("own"), view.right, own);
  byId("beside").hidden = !partner;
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
