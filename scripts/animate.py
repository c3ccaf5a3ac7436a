"""Record docs/lab.gif from lesson 04's ★ lab in real JupyterLab: python -m scripts.animate"""

import io

import numpy as np
from PIL import Image

from tests.browser.jupyter import chromium, each_output, jupyterlab
from tests.notebooks import LESSONS, ROOT

STEP_MS, REST_MS = 200, 1200
LIFTS = [0.08, 0.16, 0.24, 0.12, 0, -0.08, -0.16, -0.08, 0]  # in heights of the picture


def raise_slider(lab, name, presses, each=1):
    """Like `drag_point`, it yields whenever there is a frame to take."""
    for press in range(1, presses + 1):
        lab.get_by_role("slider", name=name).press("ArrowRight")
        if press % each == 0:
            yield


def drag_point(lab):
    """Take the ringed training point up, down, and back to its place."""
    ring, picture = (lab.locator(part).bounding_box() for part in (".mlcourse-grip", "img"))
    x, y = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    for lift in LIFTS:
        lab.page.mouse.move(x, y - lift * picture["height"])
        yield
    lab.page.mouse.up()


def picture_of(lab):
    lab.page.wait_for_timeout(400)  # until a draft has been replaced by the sharp picture
    return Image.open(io.BytesIO(lab.screenshot())).convert("RGB")


def in_one_palette(frames):
    """With a palette for each frame, the pale backgrounds would flicker."""
    width, height = frames[0].size
    film = Image.fromarray(np.vstack(frames))
    film = film.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    return [film.crop((0, top, width, top + height)) for top in range(0, film.height, height)]


with chromium() as browser, jupyterlab(browser) as server, server.open(LESSONS[4]) as page:
    lab = next(each_output(page, ".mlcourse-lab"))
    frames, pauses = [picture_of(lab)], [REST_MS]
    for scene in [
        raise_slider(lab, "degree", 14),
        drag_point(lab),
        raise_slider(lab, "λ", 44, each=4),
        drag_point(lab),
    ]:
        for _ in scene:
            frames.append(picture_of(lab))
            pauses.append(STEP_MS)
        pauses[-1] = REST_MS

first, *rest = in_one_palette(frames)
first.save(
    ROOT / "docs" / "lab.gif", save_all=True, append_images=rest, duration=pauses, loop=0
)
