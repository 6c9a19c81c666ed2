// The filter and the search, with its list of hits.
const form = document.getElementById("filter");
const [search, choice, , count] = form.children;
const hits = document.getElementById("hits");
const lemmas = all(".lemma");
const MOST_HITS = 50;
const index = new Map();

const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();

// Formulas are read as they were typed, so "gamma" finds γ.
function typed(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.matches("noscript, .self")) return "";
  return node.title || [...node.childNodes].map(typed).join(node.matches("dl, ol, ul, details") ? " " : "");
}

// The parts of a result, from the one in which a hit counts most.
function fields(lemma) {
  if (!index.has(lemma)) {
    const [title, statement, checks] = [[lemma.firstChild.firstChild], all(":scope > p", lemma),
      all(":scope > .check > summary", lemma)].map((nodes) => nodes.map(typed).join(" "));
    const texts = [title, lemma.id.slice("lemma-".length), statement, checks,
      [...lemma.children].map(typed).join(" ")].map((text) => text.replace(/\s+/g, " "));
    index.set(lemma, { texts, plains: [...texts, lemma.textContent].map(plain) });
  }
  return index.get(lemma);
}

// Lower is better: the whole title, then the phrase in each field, then the words in each field.
function rank(lemma, phrase) {
  if (!phrase) return 0;
  const { plains } = fields(lemma), words = phrase.split(" ");
  const ends = (text) => !/\w/.test(text[text.indexOf(phrase) + phrase.length] ?? "");
  const ranks = plains.map((text, field) => {
    if (text.includes(phrase)) return text === phrase ? field : 10 + 2 * field + !ends(text);
    return words.every((word) => text.includes(word)) ? 30 + field : Infinity;
  });
  return Math.min(...ranks);
}

function excerpt(lemma, phrase) {
  const { texts } = fields(lemma), line = document.createElement("p");
  line.className = "aside";
  const isNamed = texts.slice(0, 2).some((text) => plain(text).includes(phrase));
  for (const wanted of isNamed ? [] : [phrase, ...phrase.split(" ")]) {
    for (const text of texts.slice(2)) {
      const at = text.toLowerCase().indexOf(wanted), end = at + wanted.length;
      if (at < 0) continue;
      const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(at, end) });
      line.append(at > 50 ? "…" : "", text.slice(Math.max(0, at - 50), at), mark, text.slice(end, end + 200));
      return line;
    }
  }
  line.append(texts[2].slice(0, 250));
  return line;
}

function hit(lemma, phrase) {
  const item = document.createElement("li"), link = document.createElement("a");
  Object.assign(link, { href: `#${lemma.id}`, textContent: fields(lemma).texts[0].trim() });
  const badges = all(":scope > h4 > span", lemma).flatMap((badge) => [" ", badge.cloneNode(true)]);
  item.append(link, ...badges, ` ${lemma.dataset.paper}`, excerpt(lemma, phrase));
  return item;
}

function filter() {
  const phrase = plain(search.value), isFiltered = Boolean(phrase || choice.value);
  const found = lemmas
    .filter((lemma) => !choice.value || lemma.dataset.tags.split(" ").includes(choice.value))
    .map((lemma) => [lemma, rank(lemma, phrase)])
    .filter(([, score]) => score < Infinity)
    .sort((a, b) => a[1] - b[1])
    .map(([lemma]) => lemma);
  const shown = new Set(found.map((lemma) => lemma.id));
  for (const lemma of lemmas) lemma.hidden = !shown.has(lemma.id);
  for (const part of all("[data-about]")) part.hidden = !part.dataset.about.split(" ").some((id) => shown.has(id));
  for (const node of all(".graph a")) node.classList.toggle("out", !shown.has(node.getAttribute("href").slice(1)));
  const listed = isFiltered ? found.slice(0, MOST_HITS) : [], left = found.length - listed.length;
  hits.firstChild.replaceChildren(...listed.map((lemma) => hit(lemma, phrase)));
  hits.lastChild.textContent = !found.length ? "No result matches." : left ? `And ${left} more, below.` : "";
  hits.hidden = !isFiltered;
  count.value = isFiltered ? `${found.length} of ${lemmas.length} results` : "";
  resetStops();
}

form.hidden = !form.dataset.offered;
form.addEventListener("submit", (event) => event.preventDefault());
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) hits.querySelector("a")?.click();
});
