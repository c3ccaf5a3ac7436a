from copy import deepcopy

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from mlcourse.classroom.saving import ASLEEP, VIEW, before_saving
from mlcourse.labs import Lab, slider


def output_of(controls):
    data, metadata = Lab(lambda axes, k=0: f"*k* = {k}", controls)._repr_mimebundle_()
    return new_output("display_data", data, metadata=metadata)


def saved(*outputs):
    cells = [new_markdown_cell("Words"), new_code_cell(outputs=deepcopy(list(outputs)))]
    model = {"type": "notebook", "content": new_notebook(cells=cells)}
    before_saving(model=model, path="a.ipynb")
    nbformat.validate(model["content"])
    return model["content"].cells[1].outputs


def test_a_lab_is_saved_as_its_picture_its_readout_and_how_to_wake_it():
    live = output_of({"k": slider(2, 5)})
    picture, readout, word = once = saved(live)
    assert picture["data"] == {kind: v for kind, v in live.data.items() if kind != VIEW}
    assert (readout.data, word.data) == ({"text/plain": "*k* = 2"}, {"text/markdown": ASLEEP})
    assert saved(*once) == once


def test_a_figure_needs_no_waking():
    assert [[*o["data"]][-1] for o in saved(output_of({}))] == ["image/png", "text/plain"]


def test_other_widgets_and_files_are_left_alone():
    others = [new_output("display_data", {VIEW: {"model_id": "a"}}), new_output("stream")]
    assert saved(*others) == others
    model = {"type": "file", "content": "text"}
    before_saving(model=model)
    assert model == {"type": "file", "content": "text"}
