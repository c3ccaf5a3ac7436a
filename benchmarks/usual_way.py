"""The peers of a lab, built inside a lesson's kernel."""

import functools
from itertools import islice

import ipywidgets as widgets
from IPython.display import display

from mlcourse.labs import Timeline
from mlcourse.plots.artists import Bitmap, Key, Words
from mlcourse.plots.style import STYLE


def floor():
    """A slider that only changes a label: the bare round trip."""
    slider, label = widgets.IntSlider(max=100), widgets.Label("0", _dom_classes=["floor-label"])
    slider.observe(lambda change: setattr(label, "value", str(change.new)), "value")
    display(widgets.VBox([slider, label], _dom_classes=["floor"]))


def use_stock_artists(axes):
    """Replace the course's quick text, legend and image by matplotlib's own."""
    for artist in list(axes.artists):
        if isinstance(artist, Words):
            place = dict(xy=artist.at, xytext=(0, artist.rise), textcoords="offset points")
            look = dict(
                size=artist.size, c=artist.colour, ha=artist.align[0], va=artist.align[1]
            )
            axes.annotate(artist.text, annotation_clip=False, **place, **look)
        elif isinstance(artist, Key):
            axes.legend(loc="lower center", bbox_to_anchor=(0.5, 0.97), ncols=9, frameon=False)
        elif isinstance(artist, Bitmap):
            place = dict(extent=artist.extent, origin="upper", aspect=axes.get_aspect())
            method = "bilinear" if artist.smooth else "nearest"
            axes.imshow(artist.colours, interpolation=method, **place)
        else:
            continue
        artist.remove()


def with_interact(lab, drawing=None, stock=True):
    """The lab's drawing function, or another, at the lab's size, by `interact` and pyplot.

    It has the lab's first slider and, for a timeline, a Play button. Runs are cached, so that
    playing does not retrain. Without `stock`, it too gains from the course's quick artists.
    """
    import matplotlib.pyplot as plt

    plt.rcParams.update(STYLE)
    name, original = next(
        (n, c) for n, c in lab.controls.items() if "Slider" in type(c).__name__
    )
    traits = [t for t in ("options", "min", "max", "step", "value") if original.has_trait(t)]
    controls = {"value": type(original)(**{t: getattr(original, t) for t in traits})}
    line, settings = lab.timeline, {n: control.value for n, control in lab.controls.items()}
    if line is not None:
        line._frame_seconds = 1 / 60  # as fast as the screen, not at the pace for watching
        controls["step"] = widgets.Play(line.value, max=line.steps, interval=16, repeat=True)

    @functools.cache
    def run_for(value):
        values = settings | {name: value}
        return [], iter(line.train(**{n: values[n] for n in line.inputs}))

    def draw(value, step=0):
        values = settings | {name: value}
        for key, control in lab.controls.items():
            if isinstance(control, Timeline):
                states, run = run_for(value)
                states.extend(islice(run, max(step + 1 - len(states), 0)))
                values[key] = tuple(states[: step + 1])
        like, widths = lab.canvas.figure, lab.canvas.widths
        figure = plt.figure(figsize=like.get_size_inches(), dpi=like.dpi)
        axes = figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0]
        readout = (drawing or lab.draw)(
            *axes, **{n: values[n] for n in lab._arguments if n in values}
        )
        for panel in axes if stock else []:
            use_stock_artists(panel)
        plt.tight_layout()  # or the labels of one panel run into the next
        plt.show()
        print(readout)

    display(widgets.interactive(draw, **controls).add_class("usual-way"))
