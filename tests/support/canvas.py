"""What a canvas shows."""

import base64
import io

import numpy as np
from PIL import Image


def grey_levels(page):
    """The page's first canvas, shape (height, width)."""
    encoded = page.evaluate("document.querySelector('canvas').toDataURL()").partition(",")[2]
    return np.array(Image.open(io.BytesIO(base64.b64decode(encoded))).convert("L"), int)
