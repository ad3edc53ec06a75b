"""A session's axis, and its downloads."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import APIRouter, Depends, Query, Request, Response

from eigenwalker.exports.own_ratings import own_ratings
from eigenwalker.gait.anatomy import MAX_ALPHA
from eigenwalker.gait.axis import DEFAULT_METHOD, PAPER_COMPONENTS, Axis, Method
from eigenwalker.gait.clip import Clip
from eigenwalker.gait.projection import Camera, field_for
from eigenwalker.gait.reach import ends
from eigenwalker.gait.stimulus import Stimulus
from eigenwalker.gait.walker import N_COEFFICIENTS, WalkPart, part_of
from eigenwalker.render.look import Look
from eigenwalker.render.render import Film, FilmFormat
from eigenwalker.sessions.store import Session, note_axis_seen, own_session, session_for_result
from eigenwalker.tasks.rating.result import Result, read_result, scale_of
from eigenwalker.tasks.rating.result_report import STEP_DECIMALS, axis_report, clips_json
from eigenwalker.traits.comparison import compare_with_crowd
from eigenwalker.web.axis_schemas import AxisReply, CrowdReply
from eigenwalker.web.context import SiteDep, Token
from eigenwalker.web.downloads import table_response
from eigenwalker.web.rate_limits import rate_limit
from eigenwalker.web.rendering import RENDER_LIMIT, STIMULUS_TYPES, download
from eigenwalker.web.replies import json_reply, sends
from eigenwalker.web.schemas import ClipReply
from eigenwalker.web.work import AXES, BROWSING, in_thread, in_turn

router = APIRouter(prefix="/api/v1/sessions/{session_id}", tags=["axes"])

AXIS_LIMIT = rate_limit("axes", "6000/minute")
MAX_EXAMPLES = 10

ScaleNumber = Annotated[int, Query(ge=0, description="The position in the session's `scales`.")]
T = TypeVar("T")


@dataclass(frozen=True)
class AxisRequest:
    request: Request
    site: SiteDep
    token: Token
    session_id: str
    method: Method = DEFAULT_METHOD
    components: Annotated[
        int, Query(ge=1, le=N_COEFFICIENTS, description="Eigenwalkers of the `paper` method.")
    ] = PAPER_COMPONENTS
    scale: ScaleNumber = 0

    def reveal(self, session: Session) -> tuple[Result, Axis]:
        """The one way by which a session's axis reaches a reply."""
        with self.site.database.read() as connection:
            result = read_result(connection, session, self.scale)
        axis = result.axis(self.method, self.components)
        note_axis_seen(self.site.database, session)
        return result, axis

    async def answer(self, present: Callable[[Result, Axis], T]) -> T:
        """Axes take turns in one thread, so that however many are wanted, ratings never wait behind them."""

        def work() -> T:
            with self.site.database.read() as connection:
                session = session_for_result(connection, self.session_id, self.token)
            return present(*self.reveal(session))

        return await in_thread(self.request, work, AXES)


AxisDep = Annotated[AxisRequest, Depends()]


@router.get("/axis", response_model=AxisReply, dependencies=[AXIS_LIMIT])
async def get_axis(wanted: AxisDep, examples: Annotated[int, Query(ge=0, le=MAX_EXAMPLES)] = 0) -> Response:
    """The axis with its statistics and explanation. 409 under 20 rated walkers or with equal ratings."""
    label = {"simulated": wanted.site.simulated}
    return await wanted.answer(lambda result, axis: json_reply(axis_report(result, axis, examples) | label))


@router.get("/axis/frames", response_model=ClipReply, dependencies=[AXIS_LIMIT])
async def axis_frames(
    wanted: AxisDep, alpha: Annotated[float, Query(ge=-MAX_ALPHA, le=MAX_ALPHA)]
) -> Response:
    """The clip `mean + alpha × step`, with as many frames as those two."""
    clip = await wanted.answer(lambda _, axis: Clip.of(axis.at(alpha), len(axis.clips()[0].frames)))
    return json_reply(clip.to_json(STEP_DECIMALS))


@router.get("/axis/render", dependencies=[RENDER_LIMIT], **sends(STIMULUS_TYPES.values()))
async def axis_render(
    request: Request,
    wanted: AxisDep,
    format: FilmFormat = "gif",
    alpha: Annotated[float | None, Query(ge=-MAX_ALPHA, le=MAX_ALPHA)] = None,
    view: Annotated[float, Query(ge=-180, le=180)] = 30,
    lines: bool = False,
    part: WalkPart = "both",
) -> Response:
    """A loop of the walker at `alpha` or, without it, of a sweep from -3 to +3 within `alpha_range`."""

    def stimulus(axis: Axis) -> Stimulus:
        places = ends(axis.alpha_range) if alpha is None else [alpha]
        walker, *other = (axis.mean + place * part_of(axis.step, part) for place in places)
        return Stimulus(walker, other[0] if other else None)

    name, shown = await wanted.answer(lambda result, axis: (result.scale.attribute, stimulus(axis)))
    film = Film(shown, format, Look(Camera(view=view, field_mm=field_for(shown.ends)), lines=lines))
    return await download(request, film, f"{name} (simulated)" if wanted.site.simulated else name)


@router.get("/crowd", response_model=CrowdReply | None, dependencies=[AXIS_LIMIT, in_turn(BROWSING)])
def get_crowd(
    site: SiteDep, token: Token, session_id: str, scale: ScaleNumber = 0, method: Method = DEFAULT_METHOD
) -> Response:
    """The axis of the rest of the session's class, or else of the gallery's raters of this trait, or null."""
    with site.database.read() as connection:
        session = session_for_result(connection, session_id, token)
    labels = scale_of(session, scale).model_dump()
    crowd = compare_with_crowd(site.database, session, scale, method)
    if crowd is None:
        return json_reply(None)
    others = crowd.others
    facts = {"trait": others.trait.id, "group": crowd.group, "n_others": len(others.session_ids)}
    facts |= {"agreement": crowd.agreement, "has_evidence": others.has_evidence}
    return json_reply(labels | facts | clips_json(crowd.axis))


@router.get("/ratings.csv", **sends(["text/csv"]))
def ratings_csv(request: Request, site: SiteDep, token: Token, session_id: str) -> Response:
    """The session's own ratings. This needs its token."""
    with site.database.read() as connection:
        table = own_ratings(connection, own_session(connection, session_id, token), site.simulated)
    return table_response(request, table, "excel-csv")
