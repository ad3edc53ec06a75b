"""A result as it is published. Nothing in it says who rated, when, or on what device."""

from typing import Any

import numpy as np

from eigenwalker.gait.attribution import Cue, attribute
from eigenwalker.gait.axis import Axis, GivenAxis
from eigenwalker.gait.clip import Clip
from eigenwalker.gait.explanation import explain
from eigenwalker.gait.verdict import Verdict
from eigenwalker.gait.walker import JOINTS
from eigenwalker.gait.wording import WORDINGS
from eigenwalker.i18n import _
from eigenwalker.stats.correlations import pearson
from eigenwalker.tasks.check.standing import begun
from eigenwalker.tasks.rating.result import Result
from eigenwalker.tasks.sex.truth import sex_score

# A step is multiplied by up to 6, and its rounding with it.
STEP_DECIMALS = 2
# A check speaks for a later axis that orders the walkers this much like the one that it tested.
SAME_AXIS_R = 0.7


def clips_json(axis: Axis | GivenAxis) -> dict[str, Any]:
    """All that a page needs to animate an axis."""
    mean, step = axis.clips()
    return {"mean": mean.to_json(), "step": step.to_json(STEP_DECIMALS), "alpha_range": axis.alpha_range}


def axis_report(result: Result, axis: Axis, n_examples: int = 0) -> dict[str, Any]:
    session, verdict, visible = result.session, result.verdict(), result.visible
    ids, check = session.walker_set.ids, _check(result, axis)
    is_clear = verdict.consistent or bool(check and check["confirms"])
    explanation = explain(axis.space, axis.step)
    ranked = visible[(axis.scores if verdict.scores is None else verdict.scores)[visible].argsort()]
    return {
        **result.scale.model_dump(),
        "method": axis.method,
        "steps": result.scale.steps,
        "condition": result.scale.condition,
        "n_ratings": len(result.values),
        "n_walkers": len(axis.rated),
        "n_unrated": result.n_unrated,
        "scores": {ids[walker]: float(axis.scores[walker]) for walker in visible},
        "loo_r": axis.loo_r,
        "p_value": axis.p_value,
        "verdict": {"kind": verdict.kind, "consistent": verdict.consistent, **_words(result, verdict)},
        "went_by": went_by(axis, result.scale.low_label, result.scale.high_label, verdict, is_clear),
        "check": check,
        "sex_score": sex_score(result.public_set, result.scale, result.walkers, result.values),
        "predictions": [
            {"walker": ids[walker], "rating": rating, "predicted": predicted}
            for walker, rating, predicted in zip(axis.rated, axis.ratings, axis.loo_predictions, strict=True)
        ],
        "build_share": explanation.build_share,
        "joints": [
            {"joint": joint, "build_mm": build, "movement_mm": movement}
            for joint, build, movement in zip(
                JOINTS, explanation.build_mm, explanation.movement_mm, strict=True
            )
        ],
        "differences": explanation.differences,
        "examples": {
            end: [
                {"walker": ids[walker], "clip": Clip.of(axis.space.coefficients[walker]).to_json()}
                for walker in order[:n_examples]
            ]
            for end, order in (("low", ranked), ("high", ranked[::-1]))
        },
        "step_length": axis.step_length,
        "mean_coefficients": axis.mean,
        "step_coefficients": axis.step,
        **clips_json(axis),
    }


def _check(result: Result, axis: Axis) -> dict[str, Any] | None:
    """The axis may have changed since its check, by further ratings or another method."""
    if (standing := result.check) is None:
        return None
    is_this_axis, n_ratings = True, None
    if part := begun(result.session):
        tested = GivenAxis(axis.space, np.array(part.data["step"])).place(axis.space.coefficients)
        is_this_axis, n_ratings = bool(pearson(tested, axis.scores) >= SAME_AXIS_R), part.data["n_ratings"]
    confirms = standing.state == "passed" and standing.blind and is_this_axis
    return vars(standing) | {"n_ratings": n_ratings, "is_this_axis": is_this_axis, "confirms": confirms}


def went_by(axis: Axis, low: str, high: str, verdict: Verdict, is_clear: bool) -> dict[str, Any]:
    """Which measures the ratings follow: one `sentence`, and `notes` on the others."""
    found = attribute(axis)
    has_direction = verdict.kind not in ("asymmetry", "distance")
    if not (has_direction and found.followed):
        if not has_direction:
            sentence = _(
                "The slider shows the best straight line through the ratings, which misses their point."
            )
        elif is_clear:
            sentence = _("The ratings follow the walk as a whole: no single measure of it stands out.")
        else:
            sentence = _("So far no measure of the walk stands out, and this axis could be chance.")
        return {"followed": [], "rivals": [], "along": [], "sentence": sentence, "notes": []}

    def nouns(cues: list[Cue]) -> list[str]:
        return [WORDINGS[cue.measure].noun for cue in cues]

    leading, *second = found.followed
    candidates = nouns([leading, *found.rivals])
    if not is_clear:
        sentence = _("So far the ratings point to {cues}, but that could be chance.", cues=candidates)
    elif found.rivals:
        sentence = _("The ratings point to {cues}, and cannot tell which of them counted.", cues=candidates)
    else:
        sentence = WORDINGS[leading.measure].rated(high if leading.r > 0 else low)
    notes = []
    if found.rivals and not is_clear:
        notes.append(_("These ratings cannot tell {cues} apart.", cues=candidates))
    if second and is_clear:
        notes.append(_("The ratings also follow {cue}.", cue=WORDINGS[second[0].measure].noun))
    if found.along and is_clear:
        notes.append(_("What only goes along with that in these walkers: {cues}.", cues=nouns(found.along)))
    return vars(found) | {"sentence": sentence, "notes": notes}


def _words(result: Result, verdict: Verdict) -> dict[str, str]:
    label = result.scale.high_label if verdict.rises else result.scale.low_label
    headline, detail = {
        "linear": (
            _("These ratings follow something in the walk."),
            _("The ratings fit the walkers' build and movement better than random clicks would."),
        ),
        "asymmetry": (
            _("These ratings follow asymmetry, not a direction."),
            _(
                "Lopsided walkers were rated as more “{label}”. A walk can be lopsided to the left or to the "
                "right, so no slider can show this, but the real walkers at the two ends do.",
                label=label,
            ),
        ),
        "distance": (
            _("These ratings follow how unusual a walk is, not a direction."),
            _(
                "Walkers far from the average were rated as more “{label}”. A walk can be unusual in "
                "opposite ways, so no slider can show this, but the real walkers at the two ends do.",
                label=label,
            ),
        ),
        "repeatable": (
            _("These ratings follow something in the walk that is hard to pin down."),
            _(
                "The same walkers got similar ratings each time, which random clicks would not give. The "
                "axis describes these walkers, but it may not predict the ratings of others."
            ),
        ),
        "unclear": (
            _("The evidence is weak so far."),
            _(
                "Random clicks could have given an axis like this one, so it may show nothing but chance. "
                "More ratings may settle it."
            )
            if result.n_unrated
            else _(
                "Random clicks could have given an axis like this one, so it may show nothing but chance."
            ),
        ),
    }[verdict.kind]
    return {"headline": headline, "detail": detail}
