import signal
import subprocess
import sys
import threading
from itertools import takewhile


def test_each_save_shows_what_changed(project):
    project.write("paper/helper.py", "SHOW = 'x^2 >= 0'")
    project.module("paper/a.py", "import helper\nlemma.step('Helped', helper.SHOW)")
    command = [sys.executable, "-m", "verify", "run", "paper", "--watch", "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        (limit := threading.Timer(90, run.kill)).start()

        def shown():
            return "".join(takewhile(lambda line: "Watching" not in line, run.stdout))

        try:
            assert "2 checks: 2 proved" in shown()
            project.write("paper/helper.py", "SHOW = 'x^2 >= x'")
            assert "proved -> refuted  a, step: Helped\n      at x = 1/2" in shown()
            project.write("paper/helper.py", "SHOW = (")
            assert shown().startswith("\nnew -> error  a\n")
            project.write("paper/helper.py", "SHOW = 'x^2 >= x'")
            assert shown().startswith("\nloads again  a\n1 lemma")
            project.claims("paper/new.toml", added="1 > 0")
            assert shown().startswith("\nnew -> proved  added\n2 lemmas")
        finally:
            run.send_signal(signal.SIGINT)
            run.wait()
            limit.cancel()
    assert run.returncode == 130
    assert project.verdicts() == {"a": "proved", "added": "proved"}
