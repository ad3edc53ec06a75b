"""All that a study's dashboard shows. It names nobody."""

from typing import Any

from eigenwalker.gait.axis import DEFAULT_METHOD, Method
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.studies.class_result import class_view
from eigenwalker.studies.places import is_full
from eigenwalker.studies.store import Study
from eigenwalker.tasks.registry import tasks_of
from eigenwalker.traits.edits import Edits
from eigenwalker.traits.pool import Pool


def _progress(cohort: Cohort) -> dict[str, Any]:
    """A person's further sessions are only counted."""
    people = [session for session, _ in cohort.attendees if not session.repeated]
    included = [session for session in people if not session.excluded]
    return {
        "answered": [session.n_answered for session in included],
        "n_trials": people[0].n_trials if people else 0,
        "n_repeated": len(cohort.attendees) - len(people),
        "n_excluded": len(people) - len(included),
        "n_without_consent": sum(not session.consent for session in included),
    }


def live_view(
    pool: Pool, study: Study, trait_key: str = "", since: str = "", method: Method = DEFAULT_METHOD
) -> dict[str, Any] | None:
    """`pool` is the study's. None if `since` is still the version."""
    cohort = study.cohort(pool.connection)
    edits = [edit.id for edit in Edits.load(pool.connection, pool.study_ids).all]
    state = {
        "is_open": study.is_open,
        "is_full": is_full(pool.connection, study),
        "hides_results": study.hides_results,
    }
    version = "-".join(map(str, (cohort.version, *state.values(), len(edits), sum(edits))))
    if version == since:
        return None
    view: dict[str, Any] = {"version": version, **state, "progress": _progress(cohort)}
    view |= class_view(pool, study, trait_key, method)
    for task in tasks_of(study.design):
        view |= task.live(cohort, view["result"] and view["result"]["condition"])
    return view
