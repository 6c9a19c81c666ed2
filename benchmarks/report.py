"""The size of a stored run's HTML report, and the time to write it and to open it in Chromium.

python benchmarks/report.py reports/report.json [PICTURE.png]
"""

from __future__ import annotations

import json
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from verify import reporting
from verify.records import Report

_PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


def main(stored: str, picture: str | None = None) -> None:
    report, gallery = Report.from_json(json.loads(Path(stored).read_bytes())), reporting.Gallery()
    for label in ("from nothing", "from an earlier gallery"):
        gallery, start = reporting.Gallery(gallery.pieces), time.process_time()
        html = reporting.files(report, gallery)["report.html"]
        print(f"all files written {label}: {time.process_time() - start:.1f} s of CPU")
    print(f"report.html: {len(html) / 1e6:.1f} MB")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        (path := Path(folder, "report.html")).write_bytes(html)
        browser, times = driver.chromium.launch(executable_path=shutil.which("chromium")), []
        for _ in range(5):
            page = browser.new_page(viewport={"width": 1100, "height": 850})
            page.wait_for_timeout(2000)  # the browser's own window is still starting
            page.goto(path.as_uri())
            times.append(page.evaluate(_PAINTED) / 1000)
            if picture:
                page.screenshot(path=picture)
            page.close()
        print(f"loaded and painted: {median(times):.2f} s, the median of five new pages")


if __name__ == "__main__":
    main(*sys.argv[1:])
