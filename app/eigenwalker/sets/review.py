"""The proposal that a researcher reviews: which files belong to whom, and what is known about them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from eigenwalker import mocap
from eigenwalker.errors import InvalidInputError
from eigenwalker.sets import matching
from eigenwalker.sets.answers import NONE, Answers, Doubt, Grouping, Interview
from eigenwalker.sets.files import readable
from eigenwalker.sets.inventory import Inventory, check_count, recordings_of
from eigenwalker.sets.log import FileOutcome, some
from eigenwalker.sets.takes import TableUse, Take, add_attributes, add_listed
from eigenwalker.spreadsheet import Sheet, is_missing, is_number
from eigenwalker.text import counted, fold

GROUPINGS: dict[Grouping, str] = {
    "folder": "Each sub-folder is a person, and so is each file outside one",
    "prefix": "Files whose names begin alike are one person",
    "file": "Each file is a person",
}


@dataclass(frozen=True)
class Review:
    """`grouping` is how the files that no table gives a person are grouped, if there are any.

    Left over are people `without_files`, `spare` recordings that are nobody's, and other `unused` files.
    """

    takes: list[Take]
    tables: list[TableUse]
    grouping: Grouping | None
    without_files: list[str]
    spare: list[FileOutcome]
    unused: list[FileOutcome]
    doubts: list[Doubt]
    notes: list[str]

    @property
    def left_over(self) -> list[FileOutcome]:
        return [*self.spare, *self.unused]

    @property
    def people(self) -> dict[str, list[Take]]:
        found = defaultdict(list)
        for take in self.takes:
            found[take.person].append(take)
        return dict(found)


def propose(
    inventory: Inventory, answers: Answers, options: mocap.Options, *, strict: bool = False
) -> Review:
    """With `strict`, an answer that fits nothing is refused. On the page, one may outlive its table."""
    interview = Interview(answers)
    options = replace(options, mapping=options.mapping or inventory.mapping)
    uses = [TableUse(sheet, _is_wanted(sheet, interview)) for sheet in inventory.tables]
    wanted = [use for use in uses if use.wanted]
    for use in wanted:
        use.files = matching.file_column(use.sheet, interview)
    is_all_listed = inventory.listed_only and any(use.files is not None for use in wanted)
    files = [] if is_all_listed else recordings_of(inventory)
    unlisted = {inventory.folder.root / file: readable(file) for file in files}
    for use in wanted:
        if use.files is None and not matching.answered_column(use.sheet, "file_column", interview)[0]:
            use.files = matching.stem_column(use.sheet, [*unlisted.values()])

    takes: list[Take] = []
    for use in wanted:
        if use.files is not None:
            add_listed(use, use.files, takes, inventory.folder, options, interview)
    has_manifest = bool(takes)
    listed = {take.path for take in takes}
    others = [Take(name, "", path, options) for path, name in unlisted.items() if path not in listed]
    # A file that a manifest omits is built only if the researcher gives it a person.
    spare = []
    for take in others:
        if has_manifest and not _assigned(take.file, interview):
            spare.append(FileOutcome(take.file, "", "left over", "No row of the manifest names it."))
        else:
            takes.append(take)
    check_count(len(takes))
    if spare and any(take.problem for take in takes):
        interview.doubt(
            "assign",
            f"Some rows' files were not found, and no row names {some([each.file for each in spare])}.",
        )

    assigned = {
        index: person
        for index, take in enumerate(takes)
        if (person := _assigned(take.file, interview)) is not None
    }
    for index, person in assigned.items():
        _reassign(index, person, takes, wanted)
    idle = _match_people([use for use in wanted if use.files is None], takes, assigned, interview)
    for use in wanted:
        add_attributes(use, takes, interview)
    grouping = _group(
        [t for i, t in enumerate(takes) if not t.person and i not in assigned], has_manifest, interview
    )
    spare += [
        FileOutcome(take.file, "", "left over", "It was given to nobody.")
        for take in takes
        if not take.person
    ]
    unused = _unused(inventory, uses, interview)
    if strict:
        interview.refuse_unheeded()
    if inventory.listed_only and not any(use.rows for use in uses):
        sheet = inventory.tables[0]
        raise InvalidInputError(
            f"{sheet.name} has no column 'file', and no folder or recording is named after one of its people."
        )
    notes = [*(use.describe() for use in uses if use.rows), *interview.notes]
    return Review(
        [take for take in takes if take.person], uses, grouping, idle, spare, unused, interview.doubts, notes
    )


def _is_wanted(sheet: Sheet, interview: Interview) -> bool:
    """By its whole name, its file's or its sheet's. `NAME=none` leaves out one, and `none` all."""
    file, _, title = sheet.name.partition("#")
    names = {fold(name) for name in (sheet.name, file, file.rpartition("/")[2], title) if name}
    interview.heeded.add(("table", NONE))
    if said := interview.said("table", *(f"{name}=" for name in (sheet.name, file, title) if name)):
        return said[-1] != NONE
    picks = [answer for answer in interview.answers.table if not answer.endswith((f"={NONE}", "=use"))]
    own = {("table", answer) for answer in picks if fold(answer) in names}
    interview.heeded |= own
    return bool(own) or not picks


def _assigned(file: str, interview: Interview) -> str | None:
    """From `FILE=PERSON`, where * stands for any text. An empty person leaves the file out."""
    person = None
    for answer in interview.answers.assign:
        pattern, equals, name = answer.rpartition("=")
        if equals and (
            pattern == file or ("*" in pattern and fnmatchcase(file, pattern.replace("[", "[[]")))
        ):
            interview.heeded.add(("assign", answer))
            person = " ".join(name.split())
    return person


def _reassign(index: int, person: str, takes: Sequence[Take], uses: Sequence[TableUse]) -> None:
    """A manifest's row describes the person that it names, so it does not follow its file to another."""
    known = next((take.person for take in takes if fold(take.person) == fold(person)), person)
    for use in uses:
        if use.people is not None and known != takes[index].person and person in use.sheet.text(use.people):
            use.rows.pop(index, None)
    takes[index].person = known


def _match_people(
    uses: Sequence[TableUse], takes: Sequence[Take], assigned: dict[int, str], interview: Interview
) -> list[str]:
    """Returns the people without a file. The table that tells the most people apart names them."""
    if not uses:
        return []
    # A file that the researcher gave to someone is that person's, whatever its name says.
    files = [f"{assigned[index]}/_" if index in assigned else take.file for index, take in enumerate(takes)]
    names = matching.FileNames(files, {index: take.person for index, take in enumerate(takes) if take.person})
    found = [(use, match) for use in uses if (match := matching.people_match(use.sheet, names, interview))]
    idle: dict[str, None] = {}
    for use, match in sorted(found, key=lambda pair: -pair[1].n_people):
        use.people, use.rows = match.column, match.rows
        cells = use.sheet.text(match.column)
        for index, rows in match.rows.items():
            takes[index].person = assigned.get(index, takes[index].person or cells[rows[0]])
        matched = {row for rows in match.rows.values() for row in rows}
        idle |= {cell: None for row, cell in enumerate(cells) if row not in matched and not is_missing(cell)}
    silent = [
        t.file for i, t in enumerate(takes) if i not in assigned and not any(i in use.rows for use in uses)
    ]
    if idle:
        interview.notes.append(f"No recording was found for {some([*idle])}.")
    if found and silent:
        text = f"No table of people has a row for {some(silent)}."
        if idle:
            interview.doubt("assign", f"{text} They may belong to {some([*idle])}.")
        else:
            interview.notes.append(text)
    return [*idle]


def _group(takes: Sequence[Take], has_manifest: bool, interview: Interview) -> Grouping | None:
    """Gives a person to the files for which no table does."""
    if not takes:
        return None
    files, grouping = [take.file.replace("\\", "/") for take in takes], interview.answers.group
    if grouping is None:
        grouping = "file" if has_manifest else "folder"
        n_people = len(set(matching.by_place(files, grouping)))
        for other in ("folder", "prefix"):
            names = set(matching.by_place(files, other))
            # A word that all files begin with, such as "walk", names nobody.
            fewest = matching.MANY_PEOPLE if other == "folder" else 1 if min(names)[-1].isdigit() else 2
            if max(fewest, len(files) / matching.MOST_TRIALS_EACH / 4) <= (n_fewer := len(names)) < n_people:
                grouping = other
                problem = f"By their names, {len(files)} files may show {n_people} people"
                interview.doubt("group", f"{problem}; they are taken as {n_fewer}.")
                break
    for take, person in zip(takes, matching.by_place(files, grouping), strict=True):
        take.person = take.file if has_manifest and grouping == "file" else person
        take.by_folder = (
            interview.answers.group is None and grouping == "folder" and take.file.startswith(f"{person}/")
        )
    interview.notes.append(
        f"No table names the person of {counted(len(files), 'file')}. {GROUPINGS[grouping]}."
    )
    return grouping


def _unused(inventory: Inventory, uses: Sequence[TableUse], interview: Interview) -> list[FileOutcome]:
    causes = inventory.others | inventory.unreadable
    if not interview.answers.table:
        for cause in dict.fromkeys(inventory.unreadable.values()):
            interview.doubt("table", cause)
    for use in (use for use in uses if not use.rows):
        sheet = use.sheet
        causes[sheet.name] = (
            "No column of this table fits the files' names." if use.wanted else "This table was left out."
        )
        if "#" in sheet.name:
            interview.notes.append(f"{sheet.name}: {causes.pop(sheet.name)}")
        has_data = len(sheet.header) > 1 and any(
            is_number(cell) for row in sheet.rows[:20] for cell in row.cells
        )
        has_rows = len(sheet.header) > 1 and len(sheet.rows) > 4 and not sheet.name.endswith(".txt")
        if (
            use.wanted
            and (has_data or has_rows)
            and not matching.answered_column(sheet, "person", interview)[0]
        ):
            interview.doubt(
                "person", f"No column of {sheet.name} fits the files' names, so its values would be lost."
            )
    return [FileOutcome(file, "", "left over", cause) for file, cause in causes.items()]
