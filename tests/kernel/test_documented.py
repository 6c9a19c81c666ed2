import re
from pathlib import Path

from verify.kernel.rules import RULES


def test_the_manual_lists_every_rule():
    manual = (Path(__file__).parents[2] / "docs" / "trust.md").read_text("utf-8")
    assert set(
        re.findall(
            r"^\| `(\w+)` ", manual.partition("## The rules")[2].partition("## The library")[0], re.MULTILINE
        )
    ) == set(RULES)
