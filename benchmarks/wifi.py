"""Each ★ lab over Wi-Fi, which a relay on loopback stands in for.

python -m benchmarks.wifi [part of a lesson's name ...]
"""

import inspect
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import nbformat

from tests.browser.jupyter import jupyterlab
from tests.browser.stars import stars_of
from tests.notebooks import LESSONS
from tests.relay import wifi_to

from .labs import PROBE, TURNS
from .tab import chromium_tab

COLUMNS = {
    "key, ms": "latencies(root, slider, 10)",
    "drag, frames/s": "dragRate(root, slider, 1.5)",
    "drag in the picture": "gripRate(root, 1.5)",
    "play, frames/s": "playRate(root)",
    "let go to last picture, ms": "letGo(root, slider).then((ms) => ms.last)",
    "to sharp, ms": "letGo(root, slider).then((ms) => ms.sharp)",
}


def unpace(lab):
    """In the kernel: let it play as fast as it can, on a run that is long enough to time."""
    if lab.timeline is not None:
        lab.timeline._frame_seconds = 1 / 60
        if lab.timeline._last < 10:
            longest = max(lab.presets, key=lambda name: lab.choose(name) or lab.timeline._last)
            lab.defaults |= lab.presets[longest]
            lab.reset()


def alone(star, folder):
    """A notebook of the ★ lab, without the lesson's other pictures."""
    unpaced = f"{inspect.getsource(unpace)}\nunpace({star.name.partition('-')[2]})"
    hidden = [f"%%capture\n{source}" for source in star.before]
    cells = map(nbformat.v4.new_code_cell, [*hidden, star.source, unpaced])
    notebook = nbformat.v4.new_notebook(cells=list(cells))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / f"{star.name}.ipynb")
    return folder / f"{star.name}.ipynb"


def measure(tab, address):
    tab.send("Page.navigate", url=address)
    time.sleep(2)
    tab.evaluate(PROBE)
    tab.evaluate(f"visit({tab.evaluate('runAll()')[-1]})")
    time.sleep(3)  # as when the student reads the question above it
    for script in COLUMNS.values():
        once = f"{script}.then(r => [r].flat().filter(Boolean))"
        figures = [figure for _ in range(TURNS) for figure in tab.evaluate(once)]
        yield f"{median(figures):.0f}" if figures else "–"
    tab.evaluate("shutDown()")


def main(wanted):
    print(f"| lab | {' | '.join(COLUMNS)} |\n{'| --- ' * (len(COLUMNS) + 1)}|")
    with (
        jupyterlab(browser=None) as server,
        wifi_to(server.url) as server.url,
        tempfile.TemporaryDirectory() as folder,
        chromium_tab() as tab,
    ):
        for path in LESSONS:
            if not wanted or any(part in path.stem for part in wanted):
                for star in stars_of(path):
                    figures = measure(tab, server.address_of(alone(star, Path(folder))))
                    print(f"| ★ {path.stem[:2]} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
