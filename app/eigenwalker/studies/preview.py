"""A study as a participant would get it, with nothing stored."""

from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.store import NewSession, new_seed
from eigenwalker.studies.completion import Completion
from eigenwalker.studies.joining import ScaleChoice, Start, plan_unbalanced
from eigenwalker.studies.recruitment import Recruitment, fill_in
from eigenwalker.studies.store import Study


def preview_session(study: Study, walker_set: WalkerSet, choice: ScaleChoice) -> NewSession:
    return plan_unbalanced(study, walker_set, Start(**dict(choice)), new_seed())


def preview_completion(study: Study) -> Completion:
    design = study.design
    onward = design.redirect_url and fill_in(design.redirect_url, Recruitment(participant="PREVIEW"))
    return Completion(design.completion_code, onward, has_result=False, percent_correct=None)
