"""From input event to painted pixels, for every control of every lab, in real JupyterLab.

    python -m benchmarks.labs [--stars] [--scale 2] [part of a lesson's name ...]

The peers are a slider that only changes a label (the floor) and, for each ★ lab, the same
picture through `interact` and pyplot. `--scale` is the screen's pixels for each CSS pixel.
"""

import argparse
import re
import tempfile
import time
from pathlib import Path
from statistics import median

import nbformat

from tests.browser.jupyter import jupyterlab
from tests.notebooks import LESSONS, ROOT

from .tab import chromium_tab

PROBE = (Path(__file__).parent / "probe.js").read_text(encoding="utf-8")
SETUP = f"import sys; sys.path.append({str(ROOT)!r}); from benchmarks import usual_way\n"
REFERENCE = """
from benchmarks import reference
from mlcourse.labs import lab, slider
live = lab(degree=slider(1, 6), panels=2)(reference.{})
"""


def with_peers(path, folder):
    """A copy of the lesson with the peers at its end, its labs' names, and the ★ lab's."""
    notebook = nbformat.read(path, as_version=4)
    text = "\n".join(cell.source for cell in notebook.cells)
    lab_name = r"^@lab\(.*?^def (\w+)"
    star = re.search(r"# ★.*?" + lab_name, text, re.S | re.M)
    cells = [SETUP + "usual_way.floor()"]
    if star:
        cells += [f"usual_way.with_interact({star[1]}, stock={way})" for way in (True, False)]
    notebook.cells += map(nbformat.v4.new_code_cell, cells)
    nbformat.write(notebook, folder / path.name)
    return folder / path.name, re.findall(lab_name, text, re.S | re.M), star and star[1]


def latency(tab, count):
    return median(tab.evaluate(f"latencies(root, slider, {count})"))


def headline(tab):
    """Latency of the first slider, frames a second in a drag, and frames a second in play."""
    return latency(tab, 60), *map(tab.evaluate, ["dragRate(root, slider, 3)", "playRate(root)"])


def measure(tab, address, names, star, every_control):
    tab.send("Page.navigate", url=address)
    time.sleep(1)
    tab.evaluate(PROBE)
    names, controls, floor, ours, theirs = iter(names), {}, None, None, []
    for number in tab.evaluate("runAll()"):
        kind = tab.evaluate(f"visit({number})")
        if kind == "floor":
            floor = latency(tab, 60)
        elif kind == "usual-way":
            theirs.append(headline(tab))
        elif kind == "mlcourse-lab":
            name = next(names)
            found = tab.evaluate("everyControl(root)") if every_control else {}
            controls |= {f"{name}: {label}": times for label, times in found.items()}
            if name == star:
                ours = headline(tab)
    tab.evaluate("shutDown()")
    return controls, floor, ours, theirs


def versus(ours, theirs, lower_is_better=False):
    if not ours or not theirs:
        return "–"
    ratio = theirs / ours if lower_is_better else ours / theirs
    return f"{ours:.0f} against {theirs:.0f} ({ratio:.1f}×)"


def row(title, ours, theirs, with_quick_artists=(None,)):
    cells = [versus(ours[i], theirs[i], lower_is_better=i == 0) for i in range(3)]
    cells.append(versus(ours[0], with_quick_artists[0], lower_is_better=True))
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def reference_rows(server, scale):
    """Against plain matplotlib under `interact`, as most notebooks would draw it."""
    for kind, title in [("quick", "with `plots`"), ("plain", "in plain matplotlib")]:
        peer = "usual_way.with_interact(live, reference.plain)"
        address = server.address_of([SETUP + REFERENCE.format(kind), peer])
        with chromium_tab(scale) as tab:
            _, _, ours, theirs = measure(tab, address, [kind], kind, every_control=False)
        row(f"reference picture, {title}", ours, *theirs)


def main(wanted, every_control, scale):
    controls, floors = {}, []
    print("| lab | to pixels, ms | drag, frames/s | play, frames/s | ms, peer with `plots` |")
    print("| --- " * 5 + "|")
    with jupyterlab(browser=None) as server, tempfile.TemporaryDirectory() as folder:
        if not wanted or "reference" in wanted:
            reference_rows(server, scale)
        for path in LESSONS:
            if wanted and not any(part in path.stem for part in wanted):
                continue
            copy, names, star = with_peers(path, Path(folder))
            with chromium_tab(scale) as tab:
                address = server.address_of(copy)
                found, floor, ours, theirs = measure(tab, address, names, star, every_control)
            controls |= {f"{path.stem[:2]} {name}": times for name, times in found.items()}
            floors.append(floor)
            if star:
                row(f"★ {path.stem[:2]}", ours, *theirs)
    if not floors:
        return
    floor, timed = median(floors), {name: median(ms) for name, ms in controls.items() if ms}
    print(f"\nFloor {floor:.0f} ms.")
    if not timed:
        return
    typical = median(timed.values())
    print(f"Median of {len(timed)} controls {typical:.0f} ms", end=" ")
    print(f"({typical / floor:.2f}× the floor). Not timed: {sorted(controls.keys() - timed)}\n")
    for name in sorted(timed, key=timed.get, reverse=True):
        print(f"{timed[name]:5.0f} ms {timed[name] / floor:4.1f}×  {name}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("wanted", nargs="*")
    parser.add_argument("--stars", dest="every_control", action="store_false")
    parser.add_argument("--scale", type=float, default=1)
    main(**vars(parser.parse_args()))
