// Each section is one tab stop, with the arrow keys inside it. A node of the graph shows its edges.
const CONTROLS = "a, summary";
const main = document.querySelector("main");
const keys = document.getElementById("keys");

const isShown = (control) => !control.closest("[hidden], details:not([open]) > :not(summary)");

function setStop(section, stop) {
  for (const control of all(':is(a, summary):not([tabindex="-1"])', section)) control.tabIndex = -1;
  if (stop) stop.tabIndex = 0;
}

function resetStops() {
  for (const section of main.children) setStop(section, all(CONTROLS, section).find(isShown));
}

function highlight(node) {
  for (const part of all(".near, .picked")) part.classList.remove("near", "picked");
  if (!node) return;
  const id = node.getAttribute("href").slice(1), graph = node.closest("svg"), near = new Set([id]);
  for (const edge of all("[data-ends]", graph)) {
    const [used, ...users] = edge.dataset.ends.split(" ");
    if (used !== id && !users.includes(id)) continue;
    edge.classList.add("near");
    for (const end of used === id ? users : [used]) near.add(end);
  }
  for (const other of all("a", graph)) other.classList.toggle("near", near.has(other.getAttribute("href").slice(1)));
  graph.classList.add("picked");
}

main.addEventListener("pointerover", (event) => highlight(event.target.closest(".graph a")));
main.addEventListener("focusin", ({ target }) => {
  if (target.matches(CONTROLS)) setStop(target.closest("section"), target);
  keys.hidden = !target.matches(":focus-visible");
  highlight(target.closest(".graph a"));
});
main.addEventListener("focusout", () => {
  keys.hidden = true;
  highlight(null);
});
main.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key], here = event.target;
  if (!way || event.altKey || event.ctrlKey || event.metaKey || !here.matches(CONTROLS)) return;
  const resultOf = (control) => control.closest("article, tr, figure") ?? control;
  const controls = all(CONTROLS, here.closest("section")).filter(isShown);
  const firsts = controls.filter((control, n) => !n || resultOf(control) !== resultOf(controls[n - 1]));
  const next = event.shiftKey
    ? firsts[firsts.findIndex((first) => resultOf(first) === resultOf(here)) + way]
    : controls[controls.indexOf(here) + way];
  next?.focus();
  event.preventDefault();
});
