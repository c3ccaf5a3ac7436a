"""Each lesson in a fresh kernel: the wait for its first lab, Run All, and memory.

    python -m benchmarks.kernels

The peer for the first lab is importing pyplot and ipywidgets and showing one plot. Times leave
out starting the kernel, and are medians of five.
"""

import subprocess
import time
from statistics import median

import nbformat
import psutil
from jupyter_client.manager import start_new_kernel

from tests.notebooks import LESSONS

PEER = "import matplotlib.pyplot as plt, ipywidgets\nplt.plot([1, 2])\nplt.show()"
MOVES = """
from mlcourse.labs.registry import open_labs
from ipywidgets import FloatSlider, IntSlider
sliders = [c for live in open_labs() for c in live.controls.values()
           if isinstance(c, FloatSlider | IntSlider)]
for move in range(1000):
    control = sliders[move % len(sliders)]
    control.value = control.min if control.value != control.min else control.max
    for live in open_labs():
        live.set()
"""


def in_kernel(cells, then=""):
    """The time at which each cell ended, and the kernel's memory in MB after `then`."""
    manager, client = start_new_kernel(stderr=subprocess.DEVNULL)
    try:
        client.execute("", reply=True)  # which also reads past any late answer from the start
        start, ends = time.perf_counter(), []
        for code in cells:  # all at once, as Run All sends them
            client.execute(code)
        for _ in cells:
            reply = client.get_shell_msg(timeout=600)
            assert reply["content"]["status"] == "ok", reply["content"]
            ends.append(time.perf_counter() - start)
        # This reads the pictures as they come, or they would pile up in the kernel.
        reply = client.execute_interactive(then, output_hook=lambda message: None)
        assert reply["content"]["status"] == "ok", reply["content"]
        return ends, psutil.Process(manager.provisioner.pid).memory_info().rss / 1e6
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def main():
    print("| lesson | first lab, s | × the peer | Run All, s | MB after 1,000 moves |")
    print("| --- " * 5 + "|")
    for path in LESSONS:
        cells = [c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code"]
        first = next(i for i, source in enumerate(cells) if "@lab(" in source)
        runs = [(in_kernel(cells, then), in_kernel([PEER])) for then in [*[""] * 4, MOVES]]
        ready, whole = (median(ours[0][i] for ours, _ in runs) for i in (first, -1))
        peer, memory = median(theirs[0][0] for _, theirs in runs), runs[-1][0][1]
        times = f"{ready:.2f} | {ready / peer:.1f} | {whole:.1f}"
        print(f"| {path.stem[:2]} | {times} | {memory:.0f} |")


if __name__ == "__main__":
    main()
