"""From input event to painted pixels, for every control of every lab, in real JupyterLab.

    python -m benchmarks.labs [--stars] [part of a lesson's name ...]

The peers are a slider that only changes a label (the floor) and, for each ★ lab, the same
picture through `interact` and pyplot.
"""

import argparse
import re
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import nbformat

from tests.browser.jupyter import jupyterlab
from tests.notebooks import LESSONS, ROOT

from .tab import chromium_tab

TURNS = 3  # the sides take turns, to even out changes in the machine's speed
DEEP = "spiral, 8-8-8"  # the preset that is set beside TensorFlow Playground
PROBE = (Path(__file__).parent / "probe.js").read_text()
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


def in_turns(tab, cells, script):
    """For each cell, the median of what the script measures there."""
    found = [[] for _ in cells]
    for _ in range(TURNS):
        for cell, figures in zip(cells, found, strict=True):
            tab.evaluate(f"visit({cell})")
            figures += tab.evaluate(f"{script}.then(r => [r].flat().filter(Boolean))")
    return [median(figures) if figures else None for figures in found]


def measure(address, names, star, every_control):
    """Each control's times, the floor's, and the figures of the ★ lab and of its peers."""
    controls, floor = defaultdict(list), []
    with chromium_tab() as tab:
        tab.send("Page.navigate", url=address)
        time.sleep(1)
        tab.evaluate(PROBE)
        cells = defaultdict(list)
        for cell in tab.evaluate("runAll()"):
            cells[tab.evaluate(f"visit({cell})")].append(cell)
        labs = dict(zip(names, cells["mlcourse-lab"], strict=True))
        for turn in range(TURNS):
            for name, cell in labs.items() if every_control else []:
                tab.evaluate(f"visit({cell})")
                for label, times in tab.evaluate(f"everyControl(root, {turn})").items():
                    controls[f"{name}: {label}"] += times
            for cell in cells["floor"]:
                tab.evaluate(f"visit({cell})")
                floor += tab.evaluate("latencies(root, slider, 20)")
        rivals = [labs[star], *cells["usual-way"]] if star else []
        latencies = in_turns(tab, rivals, "latencies(root, slider, 20)")
        drags = in_turns(tab, rivals[:2], "dragRate(root, slider, 1.5)")
        plays = in_turns(tab, rivals[:2], "playRate(root)")
        grips = in_turns(tab, rivals[:1], "gripRate(root, 1.5)")
        if star == "playground":
            (rate,) = in_turns(tab, rivals[:1], f"playRate(root, {DEEP!r})")
            print(f"| ★ 06, {DEEP} | – | – | {rate:.0f} | – | – |")
        tab.evaluate("shutDown()")
    return controls, floor, (latencies, drags, plays, grips)


def versus(ours, theirs, lower_is_better=False):
    if not ours or not theirs:
        return "–"
    ratio = theirs / ours if lower_is_better else ours / theirs
    return f"{ours:.0f} against {theirs:.0f} ({ratio:.1f}×)"


def row(title, latencies, drags, plays, grips):
    ours, theirs, with_plots, *_ = *latencies, None
    cells = [versus(ours, theirs, lower_is_better=True), versus(*drags), versus(*plays)]
    cells.append(versus(ours, with_plots, lower_is_better=True))
    cells.append(f"{grips[0]:.0f}" if grips[0] else "–")
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def reference_rows(server):
    """Against plain matplotlib under `interact`, as most notebooks would draw it."""
    for kind, title in [("quick", "with `plots`"), ("plain", "in plain matplotlib")]:
        peer = "usual_way.with_interact(live, reference.plain)"
        address = server.address_of([SETUP + REFERENCE.format(kind), peer])
        _, _, figures = measure(address, [kind], kind, every_control=False)
        row(f"reference picture, {title}", *figures)


def main(wanted, every_control):
    controls, floors = {}, []
    print("| lab | to pixels, ms | drag, frames/s | play, frames/s |", end=" ")
    print("ms, peer with `plots` | drag in the picture |\n" + "| --- " * 6 + "|")
    with jupyterlab(browser=None) as server, tempfile.TemporaryDirectory() as folder:
        if not wanted or "reference" in wanted:
            reference_rows(server)
        for path in LESSONS:
            if wanted and not any(part in path.stem for part in wanted):
                continue
            copy, names, star = with_peers(path, Path(folder))
            found, floor, figures = measure(server.address_of(copy), names, star, every_control)
            controls |= {f"{path.stem[:2]} {name}": times for name, times in found.items()}
            floors += floor
            if star:
                row(f"★ {path.stem[:2]}", *figures)
    if not floors:
        return
    floor, timed = median(floors), {name: median(ms) for name, ms in controls.items() if ms}
    print(f"\nFloor {floor:.1f} ms.")
    if not timed:
        return
    typical = median(timed.values())
    print(f"Median of {len(timed)} controls {typical:.1f} ms", end=" ")
    print(f"({typical / floor:.2f}× the floor). Not timed: {sorted(controls.keys() - timed)}\n")
    for name in sorted(timed, key=timed.get, reverse=True):
        print(f"{timed[name]:5.0f} ms {timed[name] / floor:4.1f}×  {name}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("wanted", nargs="*")
    parser.add_argument("--stars", dest="every_control", action="store_false")
    main(**vars(parser.parse_args()))
