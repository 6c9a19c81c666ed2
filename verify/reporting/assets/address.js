// The address holds the place, the search and the filter: #lemma-ID&down=120&search=...&show=refuted
const places = all("main [id]");
let settling = 0, timer;

function readAddress() {
  const [id, ...rest] = location.hash.slice(1).split("&");
  return { search: "", show: "", down: 0, ...Object.fromEntries(new URLSearchParams(rest.join("&"))), id };
}

function address(id, down, filters = { search: search.value, show: choice.value }) {
  const values = new URLSearchParams(Object.entries({ down, ...filters }).filter(([, value]) => value));
  return `#${[id, ...(`${values}` ? [values] : [])].join("&")}`;
}

// How far the page is scrolled past the position in which a link to this place leaves it.
function past(place) {
  const padding = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  return Math.round(padding - place.getBoundingClientRect().top);
}

function remember() {
  clearTimeout(timer);
  if (settling) return;
  const { id, down } = readAddress(), named = document.getElementById(id);
  const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  const stays = named?.getClientRects().length && (past(named) === +down || (isAtEnd && !down && past(named) < 0));
  const place = scrollY && places.findLast((one) => !one.closest("[hidden]") && past(one) >= -1);
  const hash = stays ? address(id, +down) : place ? address(place.id, past(place)) : address("", 0);
  history.replaceState(toggled(), "", hash === "#" ? location.href.split("#")[0] : hash);
}

// Results are laid out only once they are in view, which moves them: so aim again for a few frames.
async function arrive(foldsToo) {
  const { id, down, show, search: words } = readAddress(), turn = (settling = {});
  if (search.value !== words || choice.value !== show || hits.hidden === Boolean(words || show)) {
    [search.value, choice.value] = [words, show];
    filter();
  }
  if (foldsToo && Array.isArray(history.state)) await restoreFolds(history.state);
  const place = document.getElementById(id);
  for (const old of all(".target")) old.classList.remove("target");
  place?.classList.add("visited", ...(+down ? [] : ["target"]));
  for (let frame = 0; frame < 6 && settling === turn; frame++) {
    scrollTo(0, place ? scrollY - past(place) + (+down || 0) : 0);
    await new Promise(requestAnimationFrame);
  }
  if (settling === turn) settling = 0;
}

history.scrollRestoration = "manual";
addEventListener("popstate", () => arrive(true));
for (const kind of ["scroll", "toggle"]) {
  addEventListener(kind, () => {
    clearTimeout(timer);
    timer = setTimeout(remember, 120);
  }, true);
}
for (const kind of ["wheel", "touchmove"]) addEventListener(kind, () => (settling = 0), { passive: true });
form.addEventListener("input", () => {
  settling = 0;
  filter();
  scrollTo(0, 0);
  remember();
});
// A link keeps the filter, unless that hides where it leads.
addEventListener("click", (event) => {
  const place = document.getElementById(event.target.closest("a")?.getAttribute("href").slice(1));
  if (!place || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  remember();
  history.pushState(toggled(), "", address(place.id, 0, place.closest("[hidden]") ? {} : undefined));
  arrive(false);
  const stop = place.matches("article") && all(CONTROLS, place).find(isShown);
  (stop || Object.assign(place, { tabIndex: -1 })).focus({ preventScroll: true });
});
resetStops();
if (location.hash || history.state) arrive(true);
