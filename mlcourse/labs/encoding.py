"""A picture's pixels as a file."""

import io
from base64 import b64encode
from typing import Any

from PIL import Image

SHARP = 88
# How many times to shrink it, the JPEG quality, and the size that leaves, beside the sharp one.
DRAFTS = [(1, 50, 0.5), (2, 60, 0.2), (2, 30, 0.14), (3, 50, 0.1)]


def encoded(image: Image.Image, kind: str, **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def sharp(image: Image.Image) -> bytes:
    """A JPEG, which is quick to make."""
    return encoded(image, "JPEG", quality=SHARP)


def draft(image: Image.Image, share: float) -> bytes:
    """A rougher JPEG, with about this share of the sharp one's bytes."""
    shrink, quality, _ = next((d for d in DRAFTS if d[2] <= share), DRAFTS[-1])
    return encoded(image.reduce(shrink), "JPEG", quality=quality, optimize=True)


def lossless(image: Image.Image) -> bytes:
    return encoded(image.convert("RGB"), "PNG")


def address_of(jpeg: bytes) -> str:
    """As text it is a third longer, but binary takes Jupyter longer to pass on."""
    return "data:image/jpeg;base64," + b64encode(jpeg).decode()
