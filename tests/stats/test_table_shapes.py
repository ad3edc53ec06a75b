"""The same ratings, as different programs export them."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

from eigenwalker.errors import InvalidInputError
from eigenwalker.stats.reliability import reliability
from eigenwalker.stats.stimulus_table import read_stimulus_table
from tests.support.command import run
from tests.support.shared import SHARED, needs_shared

N_STIMULI, N_RATERS = 16, 9
rng = np.random.default_rng(0)
WARM, BOLD = np.clip(
    np.rint(4 + rng.normal(size=(2, N_STIMULI, 1)) + rng.normal(size=(2, N_STIMULI, N_RATERS))), 1, 7
).astype(int)
TRIALS = pd.DataFrame(
    {
        "r": r,
        "s": s,
        "n": n,
        "warm": WARM[s, r],
        "bold": BOLD[s, r],
        "ms": rng.integers(400, 3000),
        "age": 20 + 3 * r,
    }
    for r in range(N_RATERS)
    for n, s in enumerate(rng.permutation(N_STIMULI))
).assign(file=lambda t: [f"img/f{s:02}.png" for s in t.s], who=lambda t: [f"k{r}x" for r in t.r])


def long(**columns):
    return pd.DataFrame({name: TRIALS.get(source, source) for name, source in columns.items()})


def jspsych():
    rated = long(
        trial_type="image-slider-response", rt="ms", stimulus="file", response="warm", subject_id="who"
    )
    crosses = rated.assign(
        trial_type="html-keyboard-response", rt="null", stimulus="<b>+</b>", response="null"
    )
    first = rated.iloc[::N_STIMULI]
    consent = first.assign(
        trial_type="html-button-response", stimulus='<p style="a;b">Go, now</p>', response=0
    )
    survey = first.assign(trial_type="survey-text", stimulus="", response='{"Q0":"31"}')
    table = pd.concat([consent, crosses, rated, survey]).sort_index(kind="stable")
    return table.assign(trial_index=table.groupby("subject_id").cumcount(), time_elapsed=range(len(table)))


def gorilla():
    rated = long(
        **{
            "Participant Private ID": "r",
            "Zone Type": "response_rating_scale_likert",
            "Reaction Time": "ms",
            "Response": "warm",
            "Picture": "file",
        }
    )
    table = pd.concat([rated.assign(**{"Zone Type": "fixation", "Response": ""}), rated]).sort_index(
        kind="stable"
    )
    table.insert(0, "Event Index", range(len(table)))
    return table.to_csv(index=False) + "END OF FILE\n"


def survey(name, *traits, **about):
    questions = {
        name.format(s=s + 1, t=t): trait[s]
        for t, trait in zip(("warm", "bold"), traits, strict=False)
        for s in range(N_STIMULI)
    }
    return pd.DataFrame({**about, **questions})


def qualtrics(name, *traits, n_headers=2):
    about = {
        "StartDate": "2024-05-01 10:00:00",
        "Status": 0,
        "Progress": 100,
        "Duration (in seconds)": range(200, 209),
    }
    table = survey(name, *traits, **about, ResponseId=[f"R_{r}" for r in range(N_RATERS)], Q99=range(30, 39))
    head = pd.DataFrame(
        [[f"How, {c}?" for c in table], [json.dumps({"ImportId": c}) for c in table]], columns=table.columns
    )
    return pd.concat([head[:n_headers], table])


CERTAIN = {
    "long": long(judge="who", judge_age="age", sound="file", rt_ms="ms", liking="warm"),
    "R": long(subj="r", item="s", trial="n", y="warm").to_csv(),
    "R, in German": long(subj="r", item="s", y="warm").astype({"y": float}).to_csv(sep=";", decimal=","),
    "subjects and raters": long(subject="s", rater="r", score="warm"),
    "PsychoPy": long(
        **{
            "image": "file",
            "trials.thisN": "n",
            "slider.response": "warm",
            "slider.rt": "ms",
            "participant": "r",
            "date": "2024-05-01_10h00.00",
        }
    ),
    "Gorilla": gorilla(),
    "Qualtrics": qualtrics("{s}_{t}", WARM),
    "Qualtrics, one header": qualtrics("Q1_{s}", WARM, n_headers=0),
    "Qualtrics, two headers": qualtrics("Q1_{s}", WARM, n_headers=1),
    "LimeSurvey": survey(
        "G01Q01[SQ{s:03}]",
        WARM,
        id=range(1, 10),
        submitdate="2024-05-01 10:00:00",
        lastpage=2,
        seed=range(9000, 9009),
    ),
    "raters by files": survey("f{s}.png", WARM, participant=range(9)),
}
DOUBTFUL = {
    "jsPsych": jspsych(),
    "other names": long(wer="who", Alter="age", was="file", Urteil="warm"),
    "only numbers": long(a="r", b="s", c="warm"),
    "traits in rows": pd.concat(
        [long(rater="who", face="file", scale=t.upper(), value=t) for t in ("warm", "bold")]
    ),
    "two questions": qualtrics("{s}_{t}", WARM, BOLD),
    "age among the questions": qualtrics("Q{s}", WARM),
    "a form": survey("How warm? [n{s}x]", WARM, Zeitstempel="01.05.2024 10:00:00"),
}


@pytest.fixture
def read(tmp_path):
    def read(table, **options):
        (tmp_path / "t.csv").write_text(table if isinstance(table, str) else table.to_csv(index=False))
        return read_stimulus_table(tmp_path / "t.csv", **options)

    return read


def assert_holds(table, expected):
    assert table.values.shape == expected.shape
    assert sorted(table.values.round(9).tolist()) == sorted(expected.round(9).tolist())


def advice(refusal):
    """The first options that a refusal proposes."""
    words = shlex.split(re.search(r"(--\w+ ('[^']*'|[^ ,]+) ?)+", str(refusal.value))[0])
    pairs = zip(words[::2], words[1::2], strict=True)
    return {name[2:]: [value] if name in ("--where", "--drop") else value for name, value in pairs}


@pytest.mark.parametrize("name", CERTAIN)
def test_a_clear_shape_needs_no_option(read, name):
    assert_holds(read(CERTAIN[name]), WARM)


@pytest.mark.parametrize("name", DOUBTFUL)
def test_a_doubtful_shape_is_refused_with_the_options_that_read_it(read, name):
    with pytest.raises(InvalidInputError) as refusal:
        read(DOUBTFUL[name])
    assert_holds(read(DOUBTFUL[name], **advice(refusal)), WARM)


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (
            long(judge="who", years="age", talker="s", sound="file", Dauer="ms", warm="warm", bold="bold"),
            {"drop": ["Dauer"]},
        ),
        (long(a="who", years="age", b="s", warm="warm", bold="bold"), {"stimulus": "B"}),
        (DOUBTFUL["traits in rows"], {"stimulus": "face", "trait": "scale", "value": "value"}),
        (DOUBTFUL["two questions"], {}),
    ],
)
def test_traits_are_averaged_over_raters(read, table, options):
    assert_holds(read(table, of="traits", **options), np.column_stack([WARM.mean(axis=1), BOLD.mean(axis=1)]))


def test_repeats_are_averaged_and_codes_for_missing_are_no_ratings(read):
    twice = pd.concat(
        [long(rater="r", item="s", block=n, y=trait) for n, trait in enumerate(["warm", "bold"])]
    )
    table = read(pd.concat([twice, twice[:1].assign(block=2, y=-99)]))
    assert_holds(table, (WARM + BOLD) / 2)
    assert "the value -99" in table.ignored
    assert reliability(table.ratings).n_raters == N_RATERS


@pytest.mark.parametrize("columns", [{"a": "r", "b": "s", "c": "warm"}, {"a": "age", "b": "ms", "c": "warm"}])
def test_a_sparse_long_table_without_telling_names_is_never_read_as_wide(read, columns):
    with pytest.raises(InvalidInputError, match="--stimulus"):
        read(long(**columns).sample(frac=0.5, random_state=0).sort_index().to_csv(), of="raters")


@pytest.mark.parametrize("seed", range(12))
def test_a_tiny_long_table_is_refused_with_the_options_to_give(read, seed):
    rng = np.random.default_rng(seed)
    cells = rng.permutation(list(np.ndindex(3, 5)))[:10] + 1
    table = pd.DataFrame(np.column_stack([cells, rng.integers(1, 8, 10)]), columns=["V1", "V2", "V3"])
    with pytest.raises(InvalidInputError, match=r"--stimulus.*--rows stimuli"):
        read(table, of="raters")
    assert read(table, stimulus="V2", rater="V1", value="V3").values.shape[1] == 3
    assert_holds(read(table, rows="stimuli"), table.to_numpy())


def test_a_slip_among_long_ratings_is_refused(read):
    table = long(rater="r", item="s", y="warm").astype(str)
    table.loc[5, "y"] = "4 or 5"
    with pytest.raises(InvalidInputError, match="line 7, column 3: '4 or 5'"):
        read(table, stimulus="item", rater="rater", value="y")


@pytest.mark.parametrize("seed", range(24))
def test_wide_tables_stay_wide(read, seed):
    rng = np.random.default_rng(seed)
    n = 4 * rng.integers(2, 30)
    ratings = rng.integers(1, rng.choice([3, 8, 100]), (n, rng.integers(3, 30)))
    name = rng.choice(["rater {}", "Judge_{}", "p{}", "subject{}", "V{}"])
    about = [
        {},
        {"face": range(n), "face_sex": ["f", "m"] * (n // 2)},
        {
            "name": [f"w{i}" for i in range(n)],
            "actor": [f"a{i // 4}" for i in range(n)],
            "mood": [*"abcd"] * (n // 4),
        },
    ][seed % 3]
    assert_holds(
        read(pd.DataFrame(about | {name.format(i): each for i, each in enumerate(ratings.T)})), ratings
    )


@pytest.mark.parametrize("separator", [";", "\t", " ", ","])
def test_decimal_commas_are_read_right_or_refused(read, separator):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        values = rng.uniform(1, rng.choice([7, 99]), rng.integers([4, 2], [14, 7])).round(rng.integers(1, 4))
        rows = [[f"{value:g}".replace(".", ",") for value in row] for row in values]
        # Without a header, commas that do both jobs cannot be told from a table of whole numbers.
        if seed % 3 or separator == ",":
            name = "a, r" if seed % 5 == 0 and separator in ";\t" else "r"
            rows.insert(0, [f"{name}{n}" for n in range(values.shape[1])])
        if seed % 2:
            rows = [[f"w{n}", *row] for n, row in enumerate(rows)]
        try:
            table = read("\n".join(separator.join(row) for row in rows))
        except InvalidInputError:
            assert separator in " ," or (values.round(2) != values).any(), seed
        else:
            assert table.values.tolist() == values.tolist(), seed


@needs_shared
@pytest.mark.parametrize(
    "arguments",
    [
        ["long_one_rating.csv"],
        ["long_one_rating.csv", "--stimulus", "sound_file", "--rater", "judge", "--value", "liking"],
        ["survey_three_header_rows.csv"],
    ],
)
def test_other_labs_tables_give_their_reliability(arguments):
    result = json.loads(
        run("analyse", "reliability", SHARED / "cases" / arguments[0], *arguments[1:], "--json").stdout
    )
    assert (result["n_stimuli"], result["n_raters"], round(result["icc_2_k"], 3)) == (24, 12, 0.920)


@needs_shared
@pytest.mark.parametrize("options", [[], ["--stimulus", "sound_file"]])
def test_another_labs_table_gives_its_factors(options):
    result = json.loads(
        run("analyse", "factors", SHARED / "cases/long_traits.csv", *options, "--json").stdout
    )
    assert result["eigenvalues"][:2] == pytest.approx([4.049, 1.761], abs=6e-4)
