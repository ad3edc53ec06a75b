"""A set's quality report: what its template needs, and the whole page as one file."""

import base64
import re
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from eigenwalker.folders import STATIC, TEMPLATES
from eigenwalker.gait.clip import Clip
from eigenwalker.sets import quality as rules
from eigenwalker.sets.quality import Quality, WalkerQuality

FRAMES_WITHOUT_RECORDING = 24
_IMPORTED = re.compile(r'(?<=from ")\.[^"]+(?=";$)', re.MULTILINE)


def _clips(shown: WalkerQuality) -> dict[str, Any]:
    fit = shown.fit
    recorded = None if fit is None else fit.recorded
    coefficients = shown.walker.coefficients if fit is None else np.array(fit.fitted)
    clip = Clip.of(coefficients, len(recorded) if recorded else FRAMES_WITHOUT_RECORDING)
    return {
        "walker": {"frequency_hz": clip.frequency_hz, "frames": clip.frames.round().astype(int)},
        "recording": recorded and {"frequency_hz": clip.frequency_hz, "frames": recorded},
    }


def report_context(quality: Quality) -> dict[str, Any]:
    """For `sets/report_body.html`. The clips hold only numbers, so their JSON is safe in a page as it is."""
    clips = orjson.dumps([_clips(walker) for walker in quality.walkers], option=orjson.OPT_SERIALIZE_NUMPY)
    return {"quality": quality, "rules": rules, "clips": clips.decode()}


def _embedded(path: Path) -> str:
    """A stylesheet, or a module with all that it imports, as a data address."""
    text, kind = path.read_text(encoding="utf-8"), "css"
    if path.suffix == ".js":
        text, kind = _IMPORTED.sub(lambda name: _embedded(path.parent / name[0]), text), "javascript"
    return f"data:text/{kind};charset=utf-8;base64,{base64.b64encode(text.encode()).decode()}"


def report_html(quality: Quality) -> bytes:
    """Opens anywhere, without a server or a network."""
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    template = environment.get_template("sets/report_file.html")
    return template.render(report_context(quality), embedded=lambda name: _embedded(STATIC / name)).encode()
