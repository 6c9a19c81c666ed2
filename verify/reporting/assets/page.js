// Filter, search and folding. The report reads without any of it.
const form = document.getElementById("filter");
const [search, choice, unfold, count] = form.children;
const lemmas = [...document.querySelectorAll(".lemma")];
const mentions = [...document.querySelectorAll("[data-about]")];
const texts = new Map();

// Formulas are searched as they were typed, so "gamma" finds γ.
function textOf(lemma) {
  if (!texts.has(lemma)) {
    const sources = [...lemma.querySelectorAll("[title]")].map((formula) => formula.title);
    texts.set(lemma, [lemma.textContent, ...sources].join(" ").toLowerCase());
  }
  return texts.get(lemma);
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const shown = new Set();
  for (const lemma of lemmas) {
    const chosen = !choice.value || lemma.dataset.tags.split(" ").includes(choice.value);
    lemma.hidden = !(chosen && words.every((word) => textOf(lemma).includes(word)));
    if (!lemma.hidden) shown.add(lemma.id);
  }
  for (const mention of mentions) mention.hidden = !shown.has(mention.dataset.about);
  const filtering = Boolean(words.length || choice.value);
  document.body.classList.toggle("filtering", filtering);
  count.value = filtering ? `${shown.size} of ${lemmas.length} results` : "";
}

// A link always leads somewhere, even to a result that is filtered out.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target && !target.getClientRects().length) {
    form.reset();
    filter();
  }
}

form.hidden = false;
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  filter();
  scrollTo(0, 0);
});
unfold.addEventListener("click", () => {
  const open = unfold.classList.toggle("open");
  for (const fold of document.querySelectorAll("details")) fold.open = open;
  unfold.textContent = open ? "Fold all" : "Unfold all";
});
addEventListener("click", (event) => reveal(event.target.closest("a")?.getAttribute("href") ?? ""));
addEventListener("hashchange", () => reveal(location.hash));
