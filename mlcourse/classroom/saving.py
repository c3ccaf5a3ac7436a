"""Store each lab as its picture. Without its kernel, a widget reopens as "model not found"."""

from typing import Any

from nbformat.v4 import new_output

VIEW = "application/vnd.jupyter.widget-view+json"
ASLEEP = "*Asleep. To wake it, choose **Run ▸ Run All Cells**.*"


def put_to_sleep(notebook: dict[str, Any]) -> None:
    """The course's live outputs become still ones. Everything else stays as it is."""
    for cell in notebook["cells"]:
        if "outputs" in cell:
            cell["outputs"] = [part for output in cell["outputs"] for part in asleep(output)]


def asleep(output: dict[str, Any]) -> list[dict[str, Any]]:
    about = output.get("metadata", {})
    picture = about.get("image/png", {})
    if VIEW not in output.get("data", {}) or not ("mlcourse" in about or "readout" in picture):
        return [output]
    parts = [output | {"data": {kind: v for kind, v in output["data"].items() if kind != VIEW}}]
    if picture.get("readout"):
        parts.append(new_output("display_data", {"text/plain": picture["readout"]}))
    if about.get("mlcourse") != "figure":
        parts.append(new_output("display_data", {"text/markdown": ASLEEP}))
    return parts


def before_saving(model: dict[str, Any], **_: object) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        put_to_sleep(model["content"])
