"""A frame as a sharp PNG on white, with a caption that says how it was made."""

import io
import re
import textwrap

from matplotlib.figure import Figure
from PIL import Image

from ..plots.style import course_style
from .encoding import lossless

DPI = 300
LETTERS_TO_AN_INCH = 12
LINE_INCHES = 0.19


@course_style()
def slide(figure: Figure, caption: str) -> bytes:
    width = figure.get_figwidth()
    picture = image_of(figure)
    whole_settings = re.sub(r"(?<!·) ", "\N{NO-BREAK SPACE}", caption)
    if lines := textwrap.wrap(whole_settings, int(LETTERS_TO_AN_INCH * width)):
        strip = Figure((width, LINE_INCHES * (len(lines) + 0.5)))
        place = dict(ha="center", va="center", size=10, color="#555555", parse_math=False)
        strip.text(0.5, 0.5, "\n".join(lines), place)
        above, below = picture, image_of(strip)
        picture = above.crop((0, 0, above.width, above.height + below.height))
        picture.paste(below, (0, above.height))
    return lossless(picture)


def image_of(figure: Figure) -> Image.Image:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=DPI)
    return Image.open(file)
