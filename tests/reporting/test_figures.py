import random
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest

from verify import reporting
from verify.records import Figure, Label, Series
from verify.reporting import plots
from verify.reporting.layers import NODE_HEIGHT, Slot, arrange


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def curve(*y, **options):
    return Figure("t", (Series("s", tuple(map(float, range(len(y)))), y),), **options)


def test_rounding_noise_changes_no_byte_but_a_visible_change_does():
    assert plots.draw(curve(0.1, 0.7, 1e-17)) == plots.draw(curve(0.1 + 1e-9, 0.7, -1e-16))
    assert plots.draw(curve(0.1, 0.7, 0.0)) != plots.draw(curve(0.102, 0.7, 0.0))


def test_a_log_axis_shows_powers_of_ten_across_all_floats():
    assert {"10⁻³⁰⁰", "10³⁰⁰"} <= set(texts(plots.draw(curve(1e-308, 0.0, -1.0, 1e308, log_y=True))))


def test_text_is_never_read_as_mathematics():
    words = [r"$\bad$", "_hidden <b>", "a & 漢", "$x$", "$y^$"]
    figure = Figure(words[0], (Series(words[1], (1.0,), (1.0,)),), (Label(words[2], 1, 1),), *words[3:])
    assert set(words) <= set(texts(plots.draw(figure)))


@pytest.mark.parametrize(
    "figure",
    [
        Figure("t", log_x=True, equal_axes=True),
        curve(-1.7e308, 1.7e308, 1.0),
        curve(5e-324, 0.0),
        curve(1e300, 1e300, equal_axes=True),
        curve(-1.0, log_y=True),
        Figure("t", (Series("", (), (), "region"), Series("", (0.0,), (0.0,), "region")), log_x=True),
    ],
)
def test_degenerate_data_still_draws(figure):
    assert "t" in texts(plots.draw(figure))


def test_a_figure_is_drawn_once_for_all_formats(paper, monkeypatch):
    drawn = []
    monkeypatch.setattr(plots, "draw", lambda figure: drawn.append(figure) or "<svg/>")
    reporting.files(paper)
    assert len(drawn) == 1


def test_any_id_gives_a_safe_file_name_of_its_own(paper):
    ids = ["../up", "/root", "A", "a", "a b", "a-b", "..", "漢", "字", "x" * 500]
    files = reporting.files(replace(paper, lemmas=tuple(replace(paper.lemmas[2], id=id) for id in ids)))
    names = {path.removeprefix("figures/").lower() for path in files if path.endswith(".svg")}
    assert len(names) == len(ids)
    assert all(name.isascii() and "/" not in name and name[0] != "." and len(name) < 120 for name in names)


def test_the_graph_marks_leaning_without_colour(paper):
    graph = ElementTree.fromstring(reporting.files(paper)["figures/paper-uses.svg"])
    outline = {
        a.find("{*}title").text: a.find("{*}rect").get("stroke-dasharray") for a in graph.findall("{*}a")
    }
    assert outline["Lemma 3: tested"] is None
    assert outline["Theorem 4: proved, leans on refuted"] != outline["Theorem 5: proved, leans on tested"]
    assert all(outline[title] for title in outline if "leans" in title)


@pytest.mark.parametrize("seed", range(5))
def test_edges_run_rightwards_and_pass_behind_no_node(seed):
    rng = random.Random(seed)
    uses = {str(n): [str(k) for k in rng.sample(range(n), min(n, rng.randint(1, 3)))] for n in range(30)}
    layers = arrange(uses)
    assert all(layers.column[used] < layers.column[node] for node in uses for used in uses[node])
    nodes = {Slot(*place) for place in layers.column.items()}
    for pair in combinations(layers.level, 2):
        if pair[0].column == pair[1].column:
            room = NODE_HEIGHT / 2 * len(nodes & set(pair))
            assert abs(layers.level[pair[0]] - layers.level[pair[1]]) > room
