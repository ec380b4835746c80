const find = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

const dossier = JSON.parse(find("#dossier").textContent);
const showings = dossier.for_listeners;
const form = find("#scoring");

// What the listener has done, kept across reloads.

const STORE = `turnbridge-listening-${dossier.id}`;
const fresh = () => ({
  at: 0,
  verdicts: {},
  name: "",
  // Verdicts are imported by name, so two who give none must not replace each other's.
  nameless: `listener ${Math.random().toString(36).slice(2, 6)}`,
  sawResults: false,
  keyOpen: false,
});
let state = recalled();

function recalled() {
  try {
    return { ...fresh(), ...JSON.parse(localStorage.getItem(STORE)) };
  } catch {
    return fresh();
  }
}

function update(changes) {
  Object.assign(state, changes);
  try {
    localStorage.setItem(STORE, JSON.stringify(state));
  } catch {
    find("#unkept").hidden = false;
  }
  drawProgress();
}

const isScored = (showing) => Boolean(state.verdicts[showing.id]?.choice);
const sidesOf = (showing) => ({ X: showing.x, Y: showing.x === "A" ? "B" : "A" });

// Sound. A recording is unpacked only when its player is shown.

function load(player, pair, side) {
  const bytes = Uint8Array.from(atob(dossier.mp3[pair][side]), (each) => each.charCodeAt(0));
  URL.revokeObjectURL(player.src);
  player.src = URL.createObjectURL(new Blob([bytes], { type: "audio/mpeg" }));
}

function pauseAllBut(playing) {
  for (const player of all("audio")) if (player !== playing) player.pause();
}

document.addEventListener("play", (event) => pauseAllBut(event.target), true);

for (const pair of all("details.pair")) {
  pair.addEventListener("toggle", () => {
    for (const player of pair.querySelectorAll("audio")) {
      if (!pair.open) player.pause();
      else if (!player.src) load(player, player.dataset.pair, player.dataset.side);
    }
  });
}

find("#counts").addEventListener("click", ({ target }) => {
  if (!target.dataset.start) return;
  const player = target.closest(".call").querySelector("audio");
  player.currentTime = Number(target.dataset.start);
  player.play();
});

// The listening test.

function drawPair() {
  form.hidden = !showings.length;
  if (form.hidden) return;
  const showing = showings[state.at];
  const pair = dossier.comparison.pairs[showing.pair];
  const verdict = state.verdicts[showing.id] ?? {};
  find("#position").textContent = `Pair ${state.at + 1} of ${showings.length}: ${pair.scenario}`;
  find("#recorded").hidden = pair.a.out_of_step_at === null && pair.b.out_of_step_at === null;
  load(find("#call-x"), showing.pair, sidesOf(showing).X);
  load(find("#call-y"), showing.pair, sidesOf(showing).Y);
  for (const radio of form.elements.choice) radio.checked = radio.value === verdict.choice;
  form.elements.note.value = verdict.note ?? "";
  find("#previous").disabled = state.at === 0;
}

function drawProgress() {
  const scored = showings.filter(isScored).length;
  const done = scored === showings.length;
  const next = done ? "Opening the key makes them final." : "The key opens when all are.";
  const count = `${scored} of ${showings.length} pairs are scored.`;
  find("#progress").textContent = state.keyOpen ? count : `${count} ${next}`;
  find("#open-key").disabled = !done;
  find("#open-key").hidden = state.keyOpen;
  find("#save").disabled = !scored;
  find("#sighted").hidden = !state.sawResults || state.keyOpen;
  find("#scoring fieldset").disabled = state.keyOpen;
  drawKey();
}

function drawKey() {
  const [rows, summary] = [find("#key tbody"), find("#key .conclusion")];
  find("#key").hidden = !state.keyOpen;
  rows.replaceChildren();
  summary.replaceChildren();
  if (!state.keyOpen) return;
  const wins = { A: 0, B: 0, neither: 0 };
  showings.forEach((showing, at) => {
    const { scenario, repeat } = dossier.comparison.pairs[showing.pair];
    const sides = sidesOf(showing);
    const chosen = sides[state.verdicts[showing.id].choice] ?? "neither";
    wins[chosen] += 1;
    const row = rows.insertRow();
    for (const text of [`${at + 1}. ${scenario}, repeat ${repeat}`, sides.X, sides.Y, chosen]) {
      row.insertCell().textContent = text;
    }
  });
  const { a, b } = dossier.comparison;
  summary.textContent =
    `You chose A (${a.name}) in ${wins.A}, B (${b.name}) in ${wins.B} ` +
    `and neither in ${wins.neither}.`;
}

function goTo(at) {
  update({ at });
  drawPair();
  find("#position").focus();
}

form.addEventListener("input", ({ target }) => {
  const { id } = showings[state.at];
  const verdict = { ...state.verdicts[id], [target.name]: target.value };
  if (target.name === "choice") verdict.blind = !state.sawResults;
  update({ verdicts: { ...state.verdicts, [id]: verdict } });
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const skipped = showings.findIndex((showing) => !isScored(showing));
  if (state.at + 1 < showings.length) goTo(state.at + 1);
  else if (skipped >= 0) goTo(skipped);
  else find(state.keyOpen ? "#key h3" : "#open-key").focus();
});

find("#previous").addEventListener("click", () => goTo(state.at - 1));
find("#listener").addEventListener("input", ({ target }) => update({ name: target.value }));

find("#open-key").addEventListener("click", () => {
  update({ keyOpen: showings.every(isScored) });
  find("#key h3").focus();
});

find("#save").addEventListener("click", () => {
  const judge = state.name.trim() || state.nameless;
  const lines = showings.filter(isScored).map(({ id }) => {
    const { choice, blind, note } = state.verdicts[id];
    return JSON.stringify({ id, judge, scores: { overall: choice }, blind, note }) + "\n";
  });
  const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  Object.assign(document.createElement("a"), { href, download: "verdicts.jsonl" }).click();
});

find("#restart").addEventListener("click", () => {
  if (!confirm("Erase the scores that this browser holds for this report?")) return;
  update(fresh());
  drawView();
});

// The views. The results are never shown to someone part-way through listening unless they insist.

function drawView() {
  const wanted = location.hash.slice(1);
  let view = ["counts", "judges", "listening"].includes(wanted) ? wanted : "start";
  if (view === "counts" || view === "judges") {
    const partWay = showings.some(isScored) && !showings.every(isScored);
    if (partWay && !state.sawResults) view = "gate";
    else update({ sawResults: true });
  }
  pauseAllBut(null);
  for (const section of all("main > section")) section.hidden = section.id !== view;
  for (const link of all("nav a")) link.ariaCurrent = link.hash === location.hash ? "page" : null;
  if (view === "listening") drawPair();
  Object.assign(find("#listener"), { value: state.name, placeholder: state.nameless });
  drawProgress();
  find(`#${view} h2`).focus({ preventScroll: true });
  scrollTo(0, 0);
}

find("#unblind").addEventListener("click", () => {
  update({ sawResults: true });
  drawView();
});

// Another tab of this report must neither lose these scores nor show the results unnoticed.
addEventListener("storage", ({ key }) => {
  if (key !== STORE) return;
  const before = JSON.stringify([state.at, state.verdicts]);
  state = recalled();
  if (before !== JSON.stringify([state.at, state.verdicts])) drawPair();
  drawProgress();
});

addEventListener("hashchange", drawView);
drawView();
