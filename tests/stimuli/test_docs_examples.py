import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

import eigenwalker as ew
from eigenwalker.cli.main import create_cli
from eigenwalker.installation import open_installation
from eigenwalker.render.batch import COLUMNS
from eigenwalker.render.order import Order
from eigenwalker.settings import Settings
from tests.support.shared import ROOT, matching

DOCS = ROOT / "docs"
STIMULI = (DOCS / "stimuli.md").read_text(encoding="utf-8")
JSPSYCH = {
    "jspsych.js": "jspsych/dist/index.browser.js",
    "jspsych.css": "jspsych/css/jspsych.css",
}


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def examples(path):
    return "\n".join(blocks(path.read_text(encoding="utf-8"), "python runnable"))


def run_python(code, folder):
    environment = os.environ | {"EIGENWALKER_DATA_DIR": str(folder / "data")}
    command = [sys.executable, "-W", "error", "-c", code]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("path", list(filter(examples, matching(DOCS, "*.md"))), ids=lambda path: path.name)
def test_the_python_examples_run(path, tmp_path):
    (tmp_path / "recordings").mkdir()
    for walker in ew.built_in().walkers[:8]:
        film = ew.Film(ew.Stimulus(walker.coefficients), "c3d", ew.Look(fps=100, duration=4))
        (tmp_path / "recordings" / f"{walker.id}.c3d").write_bytes(film.content())
    with open_installation(Settings(data_dir=tmp_path / "data")):
        run_python(examples(path), tmp_path)


def test_importing_the_package_loads_nothing_heavy(tmp_path):
    run_python("import sys, eigenwalker; assert 'numpy' not in sys.modules", tmp_path)


def test_every_public_name_exists_and_is_documented():
    manual = (DOCS / "python.md").read_text(encoding="utf-8")
    assert {"Walker", "fit", "export"} < set(ew.__all__)
    for name in ew.__all__:
        assert getattr(ew, name)
        assert re.search(rf"[` ]{name}[`.(]", manual), name


def test_every_render_option_and_table_column_is_documented():
    for name in Order.model_fields:
        assert f"`--{name.replace('_', '-')}" in STIMULI
    for column in COLUMNS:
        assert f"`{column.name}`" in STIMULI


@pytest.mark.parametrize("command", blocks(STIMULI, "sh")[0].splitlines(), ids=lambda line: line.split()[3])
def test_the_render_examples_run(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = shlex.split(command)[1:]
    CliRunner().invoke(create_cli(), [*arguments, "--width", "60", "--height", "90"], catch_exceptions=False)
    assert (tmp_path / arguments[2]).exists()


@pytest.fixture
def experiment(page, server, other_site, tmp_path):
    """The manual's jsPsych example, on another origin."""
    if not (ROOT / "node_modules/jspsych").is_dir():
        pytest.skip("jsPsych is missing: run `npm install`.")
    (tmp_path / "jspsych").mkdir()
    for name, source in JSPSYCH.items():
        shutil.copy(ROOT / "node_modules" / source, tmp_path / "jspsych" / name)
    (tmp_path / "index.html").write_text(
        blocks(STIMULI, "html")[0].replace("http://127.0.0.1:8000", server.url)
    )
    page.goto(other_site)
    return page


def wait_for_dots(page, shown=True):
    lit = """shown => {
      const pixels = document.querySelector("canvas")?.getContext("2d").getImageData(0, 0, 300, 450).data;
      return pixels && pixels.filter((value, i) => i % 4 === 0 && value > 200).length > 200 === shown;
    }"""
    page.wait_for_function(lit, arg=shown)


def test_the_jspsych_plugin_shows_morphs_and_takes_buttons_keys_and_time_limits(experiment, server):
    page = experiment
    for _ in range(2):
        wait_for_dots(page)
        page.get_by_role("button", name="Right").click()
    trials = json.loads(page.locator("pre").inner_text())
    assert {(each["trial_type"], each["azimuth"], each["response"]) for each in trials} == {
        ("eigenwalker", view, 1) for view in (-90, 90)
    }
    assert all(each["rt"] > 0 and "mask=20" in each["stimulus"] for each in trials)

    run = """async ([site, stimulus]) => {
      const { default: type } = await import(`${site}/jspsych-plugin.js`);
      const jsPsych = initJsPsych();
      const trials = [
        { type, stimulus, choices: ["f", "j"], prompt: "<p>F or J?</p>", player: { azimuth: 30 } },
        { type, stimulus, choices: "NO_KEYS", trial_duration: 50 },
        { type, stimulus, stimulus_duration: 50, prompt: "<p>Gone?</p>" },
      ];
      window.finished = jsPsych.run(trials).then(() => jsPsych.data.get().values());
      return Object.values(type.info.parameters).map((each) => jsPsychModule.ParameterType[each.type]);
    }"""
    types = page.evaluate(run, [server.url, f"{server.url}/api/v1/walkers/{ew.built_in().ids[0]}/frames"])
    assert " ".join(types) == "STRING KEYS STRING HTML_STRING INT INT BOOL INT INT OBJECT"
    expect(page.get_by_text("F or J?")).to_be_visible()
    wait_for_dots(page)
    for key in "xj":
        page.keyboard.press(key)
    expect(page.get_by_text("Gone?")).to_be_visible()
    page.evaluate("new Promise((drawn) => requestAnimationFrame(drawn))")
    wait_for_dots(page, shown=False)
    page.keyboard.press("a")
    answers = [(each["response"], each["azimuth"], each["rt"] is None) for each in page.evaluate("finished")]
    assert answers == [("j", 30, False), (None, 0, True), ("a", 0, False)]
