"""All that a study's dashboard shows. It names nobody."""

from typing import Any

import numpy as np

from eigenwalker.gait.axis import DEFAULT_METHOD, Method
from eigenwalker.sets.store import load_set
from eigenwalker.studies import sex_errors
from eigenwalker.studies.attendance import Attendee, attendance_version, attendees
from eigenwalker.studies.class_result import class_view
from eigenwalker.studies.store import Study
from eigenwalker.traits.edits import Edits
from eigenwalker.traits.pool import Pool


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


def live_view(
    pool: Pool, study: Study, trait_key: str = "", since: str = "", method: Method = DEFAULT_METHOD
) -> dict[str, Any] | None:
    """`pool` is the study's. None if `since` is still the version."""
    snapshot, design = pool.connection, study.design
    edits = [edit.id for edit in Edits.load(snapshot, study.id).all]
    version = f"{attendance_version(snapshot, study)}-{study.is_open:d}-{len(edits)}-{sum(edits)}"
    if version == since:
        return None
    walker_set, present = load_set(snapshot, study.set_id), attendees(snapshot, study)
    view: dict[str, Any] = {"version": version, "is_open": study.is_open, "progress": _progress(present)}
    view |= class_view(pool, study, trait_key, method)
    chosen = view["result"]
    if design.task == "sex":
        view["sex"] = {
            "people": sex_errors.people_errors(present, design, walker_set),
            "classifier": sex_errors.classifier_errors(walker_set),
            "misses": chosen and sex_errors.shared_misses(present, chosen["condition"], walker_set),
        }
    return view
