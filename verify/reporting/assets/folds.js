// Folded detail holds its formulas as they were typed. Their MathML is put in when a fold first opens.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const folds = all("details");
const openAtFirst = folds.map((fold) => fold.open);
const unfold = document.querySelector("#filter button");
let unpacking, markup;

async function unpack() {
  const bytes = Uint8Array.from(atob(document.getElementById("typeset").text), (c) => c.charCodeAt(0));
  markup = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// A placeholder stands for one formula, or for a whole proof that holds more placeholders.
function replace(stub) {
  const isFormula = stub.matches("code"), part = document.createElement(isFormula ? "span" : "div");
  if (isFormula) part.title = stub.textContent;
  part.innerHTML = markup[stub.dataset.m];
  stub.replaceWith(part);
  all("[data-m]", part).forEach(replace);
}

async function typeset(fold) {
  if (!fold.open || !fold.querySelector("[data-m]")) return;
  await (unpacking ??= unpack());
  all("[data-m]", fold).filter((stub) => !stub.closest("details:not([open]) > :not(summary)")).forEach(replace);
}

// Printing shows folded checks, and cannot wait for the unpacking.
setTimeout(() => (unpacking ??= unpack()), 1000);
addEventListener("beforeprint", () => markup && all(".check > dl [data-m]").forEach(replace));

// The folds that the reader has opened or closed, by number.
function toggled() {
  return folds.flatMap((fold, number) => (fold.open === openAtFirst[number] ? [] : [number]));
}

function restoreFolds(numbers) {
  const changed = new Set(numbers);
  folds.forEach((fold, number) => (fold.open = openAtFirst[number] !== changed.has(number)));
  return Promise.all(numbers.map((number) => folds[number] && typeset(folds[number])));
}

function labelUnfold() {
  unfold.textContent = folds.length && folds.every((fold) => fold.open) ? "Fold all" : "Unfold all";
}

document.addEventListener("toggle", (event) => {
  typeset(event.target);
  labelUnfold();
}, true);
unfold.addEventListener("click", () => {
  const open = !folds.every((fold) => fold.open);
  for (const fold of folds) fold.open = open;
  labelUnfold();
});
