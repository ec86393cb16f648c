"""How long after a press a paused replay's picture matches the page, in real browsers.

python -m benchmarks.page_delay [--presses 20]

It needs the test extra. Each delay runs from the press on "Hide the hint" to the browser's first
frame in which the advised disc has come or gone.
"""

import argparse
import os
import statistics
import tempfile

from tests.app.table import stage
from tests.web.browser import chromium, webkit
from tests.web.served import QUICK, Film, served

PRESS_AND_TIME = """
    const [x, y] = arguments;
    const picture = document.getElementById("video").getContext("2d");
    const glance = () => picture.getImageData(x, y, 1, 1).data[0];
    const [before, started] = [glance(), performance.now()];
    document.getElementById("hide-hints").click();
    return new Promise(function look(done) {
        requestAnimationFrame(() => {
            const now = performance.now();
            Math.abs(glance() - before) < 20 ? look(done) : done(now - started);
        });
    });
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presses", type=int, default=20)
    presses = parser.parse_args().presses
    advised = stage().grid.centres[5, 3].round().astype(int).tolist()
    for start in (chromium, webkit):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["FOURSEER_DATA"] = folder
            with served(Film("112233"), QUICK) as client, start() as page:
                page.visit(client.url)
                page.shows("#status", "Red: play column 4")
                page.press("Pause")
                page.shows("#link", "Paused")
                delays = []
                for _ in range(presses):
                    page.js("return new Promise((done) => setTimeout(done, 300))")
                    delays.append(page.js(PRESS_AND_TIME, *advised))
        median, worst = statistics.median(delays), max(delays)
        print(f"{page.engine}: median {median:.0f} ms, worst {worst:.0f} ms of {presses} presses")


if __name__ == "__main__":
    main()
