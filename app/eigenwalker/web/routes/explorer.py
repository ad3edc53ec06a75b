"""The explorer's page, and the clips that it adds up."""

import math
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel

from eigenwalker.arrays import Floats
from eigenwalker.gait.anatomy import MAX_ALPHA
from eigenwalker.gait.clip import Clip, frames_needed
from eigenwalker.gait.mask import LEADS, MAX_DOTS, Mask
from eigenwalker.gait.sliders import sliders
from eigenwalker.gait.stimulus import MAX_SEED, Stimulus
from eigenwalker.render.order import AVERAGE
from eigenwalker.render.render import has_mp4
from eigenwalker.sets.catalogue import published_sets
from eigenwalker.tasks.rating.result_report import STEP_DECIMALS
from eigenwalker.web.context import Db
from eigenwalker.web.explorer_data import offer
from eigenwalker.web.pages import page
from eigenwalker.web.rate_limits import rate_limit
from eigenwalker.web.replies import json_reply
from eigenwalker.web.work import BROWSING, in_turn

router = APIRouter(
    include_in_schema=False, dependencies=[rate_limit("explorer requests", "6000/minute"), in_turn(BROWSING)]
)

SHOWN_TRAITS = 30


class Alteration(BaseModel):
    set: str | None = None
    walker: str = AVERAGE
    invert: bool = False
    scramble: list[Literal["positions", "phases"]] = []
    seed: int = 0
    trait: list[str] = []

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


@router.get("/explore")
def explore(
    request: Request, database: Db, set: str | None = None, shift: Annotated[list[str] | None, Query()] = None
) -> Response:
    offered = offer(database, set)
    traits = offered.traits({each.rpartition(":")[0] for each in shift or ()}, SHOWN_TRAITS)
    with database.read() as connection:
        sets = published_sets(connection)
    return page(
        request,
        "explorer.html",
        walker_set=offered.walker_set,
        sliders=[*sliders(offered.walker_set).values(), *traits],
        sets=sets,
        has_mp4=has_mp4(),
        max_alpha=MAX_ALPHA,
        max_dots=MAX_DOTS,
        max_seed=MAX_SEED,
    )


@router.get("/explore/walker")
def explorer_walker(alteration: Annotated[Alteration, Query()], database: Db) -> Response:
    """The walker that the sliders start from, and the plan of the largest mask."""
    stimulus = alteration.stimulus(offer(database, alteration.set).sources().walker(alteration.walker))
    clip = _clip(stimulus.altered(stimulus.walker))
    return json_reply({"clip": clip.to_json(), "mask": Mask.random(MAX_DOTS, stimulus.seed)})


@router.get("/explore/steps")
def explorer_steps(alteration: Annotated[Alteration, Query()], database: Db) -> Response:
    """Each slider's step, inverted and scrambled as the walker is."""
    offered = offer(database, alteration.set)
    stimulus = alteration.stimulus(offered.sources().walker(AVERAGE))
    shown = [*sliders(offered.walker_set).values(), *offered.traits(alteration.trait)]
    return json_reply(
        {each.name: _clip(stimulus.altered(each.step), MAX_ALPHA).to_json(STEP_DECIMALS) for each in shown}
    )
