"""The explorer's page, and the clips that it adds up."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from eigenwalker.arrays import Floats
from eigenwalker.errors import ConflictError
from eigenwalker.gait.anatomy import MAX_ALPHA, body_rules, swing_rules
from eigenwalker.gait.clip import Clip, frames_needed
from eigenwalker.gait.hold import Held, check_count
from eigenwalker.gait.mask import LEADS, MAX_DOTS, Mask
from eigenwalker.gait.sliders import LEVEL_WORDS, Slider
from eigenwalker.gait.space import Space
from eigenwalker.gait.stimulus import MAX_SEED, Stimulus
from eigenwalker.gait.wording import WORDINGS
from eigenwalker.render.order import AVERAGE, MAX_AXES
from eigenwalker.render.render import has_mp4
from eigenwalker.sets.catalogue import published_sets
from eigenwalker.tasks.rating.result_report import STEP_DECIMALS
from eigenwalker.web.context import Db
from eigenwalker.web.explorer_data import Offer, offer
from eigenwalker.web.pages import page
from eigenwalker.web.rate_limits import rate_limit
from eigenwalker.web.replies import json_reply
from eigenwalker.web.work import BROWSING, in_turn

router = APIRouter(
    include_in_schema=False, dependencies=[rate_limit("explorer requests", "6000/minute"), in_turn(BROWSING)]
)

AxisNames = Annotated[list[str] | None, Query(max_length=MAX_AXES)]
# An address with any other parameter shows something that the average walker must not give away.
OPENS_ON_THE_AVERAGE = {"set", "lang", "seed", "shift", "hold"}


class Alteration(BaseModel):
    set: str | None = None
    walker: str = AVERAGE
    invert: bool = False
    scramble: list[Literal["positions", "phases"]] = []
    seed: int = 0
    axis: list[str] = Field([], max_length=MAX_AXES)
    hold: list[str] = []

    def stimulus(self, walker: Floats) -> Stimulus:
        return Stimulus(
            walker,
            inverted=self.invert,
            scramble_positions="positions" in self.scramble,
            scramble_phases="phases" in self.scramble,
            seed=self.seed,
        )


def _clip(coefficients: Floats, stretch: float = 1) -> Clip:
    """Fine enough to be multiplied by `stretch`, and with a whole number of frames to a mask dot's lead."""
    return Clip.of(coefficients, LEADS * math.ceil(frames_needed(stretch * coefficients) / LEADS))


def _moving(offered: Offer, sliders: Mapping[str, Slider], hold: list[str]) -> dict[str, Slider | Held | str]:
    """Each slider's line with the others in `hold` constant, or why it has none."""
    sources = offered.sources(hold)
    sources = replace(sources, axes={**sliders, **sources.axes})
    lines: dict[str, Slider | Held | str] = {}
    for name in sliders:
        try:
            lines[name] = sources.shift(name, hold)
        except ConflictError as refusal:
            lines[name] = refusal.args[0]
    return lines


def _margins(space: Space, change: Floats) -> Floats:
    """What a change does to the tempo and the swings, of which the average walker has 1 to lose."""
    return np.append(change @ body_rules(space)[:, 0], change @ swing_rules(space)).round(5)


@router.get("/explore")
def explore(
    request: Request, database: Db, set: str | None = None, shift: AxisNames = None, hold: AxisNames = None
) -> Response:
    offered = offer(database, set)
    named = [each.rpartition(":")[0] for each in shift or ()]
    sliders = offered.sliders([*named, *(name for name in hold or () if name not in WORDINGS)])
    with database.read() as connection:
        sets = published_sets(connection)
    average = offered.sources().walker(AVERAGE)
    return page(
        request,
        "explorer.html",
        walker_set=offered.walker_set,
        opening=Clip.of(average).packed() if request.query_params.keys() <= OPENS_ON_THE_AVERAGE else None,
        sexes=LEVEL_WORDS,
        sliders=sliders,
        measures={name: wording.title for name, wording in WORDINGS.items() if name not in sliders},
        sets=sets,
        has_mp4=has_mp4(),
        max_dots=MAX_DOTS,
        max_seed=MAX_SEED,
    )


@router.get("/explore/walker")
def explorer_walker(alteration: Annotated[Alteration, Query()], database: Db) -> Response:
    """The walker that the sliders start from, and the plan of the largest mask."""
    sources = offer(database, alteration.set).sources()
    stimulus = alteration.stimulus(sources.walker(alteration.walker))
    reply: dict[str, object] = {"clip": _clip(stimulus.altered(stimulus.walker)).to_json(), "margins": []}
    with suppress(ConflictError):  # A set of one walker has no space, and no slider.
        space = Space.of(sources.walker_set)
        reply["margins"] = 1 + _margins(space, stimulus.walker - space.mean)
    return json_reply(reply | {"mask": Mask.random(MAX_DOTS, stimulus.seed)})


@router.get("/explore/steps")
def explorer_steps(alteration: Annotated[Alteration, Query()], database: Db) -> Response:
    """Each slider's step, inverted and scrambled as the walker is, or the `refusal` to hold it."""
    check_count(len(alteration.hold))
    offered = offer(database, alteration.set)
    stimulus = alteration.stimulus(offered.sources().walker(AVERAGE))

    def described(line: Slider | Held | str) -> dict[str, object]:
        if isinstance(line, str):
            return {"refusal": line}
        return _clip(stimulus.altered(line.step), MAX_ALPHA).to_json(STEP_DECIMALS) | {
            "alpha_range": line.alpha_range,
            "margins": _margins(Space.of(offered.walker_set), line.step),
            **({"left": line.left, "leaks": line.leaks} if isinstance(line, Held) else {}),
        }

    lines = _moving(offered, offered.sliders(alteration.axis), alteration.hold)
    return json_reply({name: described(line) for name, line in lines.items()})
