"""All that a study's dashboard shows. It names nobody."""

from typing import Any

import numpy as np
from sqlalchemy import Connection

from eigenwalker.errors import ConflictError
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.design import MIN_WALKERS, Design
from eigenwalker.sets.store import load_set
from eigenwalker.studies import sex_errors
from eigenwalker.studies.attendance import Attendee, attendance_version, attendees
from eigenwalker.studies.class_result import ClassTrait, agreement, class_axis, class_traits, likeness
from eigenwalker.studies.schedule import study_walkers
from eigenwalker.studies.store import Study

MAX_TRAITS_LISTED = 200


def _progress(present: list[Attendee]) -> dict[str, Any]:
    """Repeated identifiers are only counted."""
    people = [attendee for attendee in present if not attendee.repeated]
    answered = [int(np.count_nonzero(attendee.values)) for attendee in people]
    return {
        "answered": answered,
        "n_trials": len(people[0].values) if people else 0,
        "n_repeated": len(present) - len(people),
        "n_without_consent": sum(not attendee.consent for attendee in people),
    }


def _listed(traits: dict[str, ClassTrait], design: Design) -> list[ClassTrait]:
    """In the design's order, and free choices by popularity."""

    def place(trait: ClassTrait) -> tuple[int, int, int]:
        popularity = len(trait.raters) if design.is_free_choice else 0
        return -popularity, trait.raters[0][1], design.conditions.index(trait.condition)

    return sorted(traits.values(), key=place)[:MAX_TRAITS_LISTED]


def _result(trait: ClassTrait, design: Design, walker_set: WalkerSet) -> dict[str, Any]:
    ratings = trait.ratings(design.steps, len(walker_set))
    alike = likeness(ratings)
    result = {
        "key": trait.asked.trait_key,
        "agreement": agreement(ratings),
        # Sorted, so that no dot can be matched with a place in the order of joining.
        "likeness": np.sort(alike[~np.isnan(alike)]).round(3).tolist(),
    }
    needed = min(MIN_WALKERS, len(study_walkers(design, walker_set)))
    try:
        return result | {"axis": class_axis(walker_set, trait, ratings, needed), "no_axis": None}
    except ConflictError as reason:
        return result | {"axis": None, "no_axis": str(reason)}


def live_view(
    snapshot: Connection, study: Study, trait_key: str = "", since: str = ""
) -> dict[str, Any] | None:
    """With the result of the chosen trait or else the first. None if `since` is still the version."""
    version = f"{attendance_version(snapshot, study)}-{study.is_open:d}"
    if version == since:
        return None
    design, walker_set, present = study.design, load_set(snapshot, study.set_id), attendees(snapshot, study)
    traits = class_traits(present)
    listed = _listed(traits, design)
    chosen = traits.get(trait_key) or next(iter(listed), None)
    view = {
        "version": version,
        "is_open": study.is_open,
        "progress": _progress(present),
        "traits": [
            trait.asked._asdict() | {"condition": trait.condition, "n_people": len(trait.raters)}
            for trait in listed
        ],
        "result": chosen and _result(chosen, design, walker_set),
    }
    if design.task == "sex":
        view["sex"] = {
            "people": sex_errors.people_errors(present, design, walker_set),
            "classifier": sex_errors.classifier_errors(walker_set),
            "misses": chosen and sex_errors.shared_misses(present, chosen.condition, walker_set),
        }
    return view
