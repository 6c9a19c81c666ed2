import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from itertools import takewhile


@contextmanager
def watching(target):
    """A function that waits for the next round, and returns what it printed."""
    command = [sys.executable, "-m", "verify", "run", target, "--watch", "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        (limit := threading.Timer(90, run.kill)).start()
        try:
            yield lambda: "".join(takewhile(lambda line: "Watching" not in line, run.stdout))
        finally:
            run.send_signal(signal.SIGINT)
            run.wait()
            limit.cancel()
    assert run.returncode == 130


def test_each_save_shows_what_changed(project):
    project.write("paper/helper.py", "SHOW = 'x^2 >= 0'")
    project.module("paper/a.py", "import helper\nlemma.step('Helped', helper.SHOW)")
    with watching("paper") as shown:
        assert "2 checks: 2 proved" in shown()
        project.write("paper/helper.py", "SHOW = 'x^2 >= x'")
        assert "proved -> refuted  a, step: Helped\n      at x = 1/2" in shown()
        project.write("paper/helper.py", "SHOW = (")
        assert shown().startswith("\nnew -> error  a\n")
        project.write("paper/helper.py", "SHOW = 'x^2 >= x'")
        assert shown().startswith("\nloads again  a\n1 lemma")
        project.claims("paper/new.toml", added="1 > 0")
        assert shown().startswith("\nnew -> proved  added\n2 lemmas")
    assert project.verdicts() == {"a": "proved", "added": "proved"}


def test_a_papers_link_is_followed_from_line_to_line(project):
    project.write("main.tex", r"\begin{document} \input{part} \end{document}")
    project.write("part.tex", r"\[ 1 + 1 = 2 \]")
    with watching("main.tex") as shown:
        assert "1 link: 1 follow" in shown()
        project.write("part.tex", "Text.\n\\[ 1 + 1 = 2 \\]\n\\[ 2 + 2 = 5 \\]")
        output = shown()
    assert output.startswith("\npart.tex:3: false")
    assert "part.tex:2" not in output
