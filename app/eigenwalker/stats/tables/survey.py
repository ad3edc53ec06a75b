"""A survey export: one row a rater, and one column for each stimulus and question."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from eigenwalker.stats.ratings import divide
from eigenwalker.stats.tables.columns import (
    EMPTY,
    HEADER,
    MEDIA,
    PEOPLE,
    RATERS,
    STIMULI,
    TIMING,
    Choices,
    Columns,
    StimulusTable,
    flag,
    off_scale,
    some,
)

# The columns that share a pattern such as "*_warm", by what stands for the star.
QuestionColumns = dict[str, dict[str, int]]

MIN_STIMULI = 3
TIMESTAMP = re.compile(r"\d[-/.]\d+[-/.]\d+,?[ T]+\d+:\d\d")
ABOUT_THE_RATER = re.compile(
    r"status|progress|finished|lastpage|seed|location.*|.*recaptcha.*|.*consent.*|age|sex|gender|(response)?id|"
)
QUESTION = re.compile(r"(g\d+)?(q|sq|question|item)\d.*|\d+[^\W\d]+\d*")


def is_survey(columns: Columns, choices: Choices) -> bool:
    """Refuses a table that could be read either way round."""
    every = range(len(columns.names))
    if any(columns.holds(column, MEDIA) for column in every) or STIMULI.search(columns.keys[0]):
        return False
    answers = [column for column in every if column not in columns.not_numeric]

    def most_are(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
        return 2 * sum(bool(pattern.search(names[column])) for column in answers) > max(len(answers), 2)

    if most_are(RATERS, columns.keys):
        return False
    labels = [key for column, key in enumerate(columns.keys) if column == 0 or column in columns.not_numeric]
    # Survey tools stamp each response, or write several header rows.
    stamped = any(columns.holds(column, TIMESTAMP) for column in every)
    stamped |= [*columns.ignored.values()].count(HEADER) > 1
    of_raters = any(
        RATERS.search(key) and sum(k[:5] == key[:5] for k in columns.keys) < 3 for key in labels[:1]
    )
    of_stimuli = most_are(MEDIA, columns.names) or most_are(STIMULI, columns.keys)
    questions = 2 * sum(bool(QUESTION.fullmatch(columns.keys[column])) for column in answers) > len(answers)
    people = any(RATERS.search(key) or PEOPLE.search(key) for key in labels)
    if (
        (stamped and (people or questions or of_stimuli))
        or (people and of_stimuli)
        or (of_raters and 0 in columns.not_numeric)
    ):
        return True
    if stamped or ((of_stimuli or questions) and choices.of == "raters"):
        raise columns.refusal(
            "may be a survey export: give --rows raters if each row is a rater, or else --rows stimuli",
            "rows",
        )
    return False


def read_survey(columns: Columns, choices: Choices) -> StimulusTable:
    kept = columns.positions(choices.keep, "keep")
    rater = columns.position(choices.rater, "rater") if choices.rater else None
    reasons = {column: why for column in range(len(columns.names)) if (why := _no_rating(columns, column))}
    reasons = {column: why for column, why in reasons.items() if column not in kept}
    reasons |= dict.fromkeys(columns.positions(choices.drop, "drop"), "dropped")
    free = [column for column in range(len(columns.names)) if column not in reasons and column != rater]
    questions = _matching(columns, free, choices.values) if choices.values else _found(columns, free, choices)
    used = sorted({column for question in questions.values() for column in question.values()})
    values = columns.without_codes(columns.numbers(used))
    if odd := [columns.names[used[index]] for index in off_scale(values) if used[index] not in kept]:
        problem = f"has {odd[0]!r} on another scale than the other ratings"
        raise columns.refusal(f"{problem}: give {flag('drop', odd[0])} or {flag('keep', odd[0])}")
    others = {column: columns.not_numeric.get(column, "another question") for column in {*free} - {*used}}
    columns.leave_out(reasons | others)
    layout = "one row a rater, read as with --rows raters " + " ".join(
        flag("value", each) for each in questions
    )

    if choices.of == "raters":
        labels = (
            [f"line {row.line}" for row in columns.sheet.rows] if rater is None else columns.sheet.text(rater)
        )
        rows = np.flatnonzero(~np.isnan(values).all(axis=1))
        raters = tuple(labels[row] for row in rows)
        if len(set(raters)) < len(raters):
            raise columns.refusal("has a rater in several rows: name the column of stimuli with --stimulus")
        stimuli = tuple(columns.names[column] for column in used)
        return StimulusTable(columns.sheet.name, stimuli, raters, values[rows].T, columns.ignored, layout)
    if len(questions) < 2:
        raise columns.refusal(
            "has one row a rater and one trait: give --value '*_warm' or the like for each trait, "
            "or --rows stimuli for the factors among its columns"
        )
    means = dict(zip(used, divide(np.nansum(values, axis=0), (~np.isnan(values)).sum(axis=0)), strict=True))
    stimuli = tuple(dict.fromkeys(stimulus for question in questions.values() for stimulus in question))
    table = [
        [means[each[name]] if name in each else np.nan for each in questions.values()] for name in stimuli
    ]
    traits = tuple(pattern.replace("*", "").strip(" _-.") for pattern in questions)
    return StimulusTable(columns.sheet.name, stimuli, traits, np.array(table), columns.ignored, layout)


def _no_rating(columns: Columns, column: int) -> str | None:
    if not columns.samples[column]:
        return EMPTY
    if TIMING.search(columns.names[column]) and len(columns.names[column]) < 40:
        return "a time"
    about_rater = ABOUT_THE_RATER.fullmatch(columns.keys[column]) and any(columns.sheet.header)
    is_id = column == 0 and (RATERS.search(columns.keys[0]) or PEOPLE.search(columns.keys[0]))
    return "about the rater" if about_rater or is_id else None


def _matching(columns: Columns, free: Sequence[int], patterns: Sequence[str]) -> QuestionColumns:
    questions: QuestionColumns = {}
    for given in patterns:
        pattern = given if "*" in given else f"*{given}*"
        expression = re.compile("(.*)".join(map(re.escape, pattern.split("*", 2))), re.IGNORECASE)
        # Among all columns, as with "*", those of text are no ratings.
        wanted = [c for c in free if pattern != "*" or c not in columns.not_numeric]
        matches = {column: expression.fullmatch(columns.names[column]) for column in wanted}
        if not (found := {"".join(match.groups()): column for column, match in matches.items() if match}):
            raise columns.refusal(f"has no column like {pattern!r}, only {some(columns.names)}", "value")
        questions[pattern] = found
    return questions


def _found(columns: Columns, free: Sequence[int], choices: Choices) -> QuestionColumns:
    """Columns whose names differ only in one number, or in their last bracket, are one question."""
    alike: QuestionColumns = defaultdict(dict)
    for column in free:
        name = columns.names[column]
        for part in re.finditer(r"\d+|(?<=\[)[^][]*[^][\d](?=\]$)", name):
            alike[f"{name[: part.start()]}*{name[part.end() :]}"][part[0]] = column
    questions: QuestionColumns = {}
    taken: set[int] = set()
    for pattern, question in sorted(alike.items(), key=lambda item: -len(item[1])):
        if len(question) >= MIN_STIMULI and taken.isdisjoint(question.values()):
            questions[pattern] = question
            taken.update(question.values())
    numeric = {column for column in free if column not in columns.not_numeric}
    if len(numeric - taken) > len(taken):
        return _matching(columns, free, ["*"])
    if not numeric & taken:
        raise columns.refusal("has no ratings as numbers: export it with numeric values, not labels or codes")
    longest = max(map(len, questions.values()))
    questions = {
        name: each for name, each in questions.items() if numeric & {*each.values()} or len(each) == longest
    }
    # In Q1_1 to Q6_24, either number may be the stimulus.
    distinct = len({re.sub(r"[\d*]+", "", pattern) for pattern in questions}) == len(questions)
    same_stimuli = len({frozenset(question) for question in questions.values()}) == 1
    if len(questions) == 1 or (choices.of == "traits" and distinct and same_stimuli):
        return questions
    which = "the one" if choices.of == "raters" else "each trait"
    raise columns.refusal(
        f"has one row a rater and several questions ({some(list(questions), 8)}): name {which} with "
        f"{flag('value', next(iter(questions)))} or the like, where * stands for the stimulus",
        "value",
    )
