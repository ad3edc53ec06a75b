"""The player, imported by a page of another origin. Frames come from a clock that the test winds."""

import math

import numpy as np
import pytest

from eigenwalker.gait.projection import Camera
from eigenwalker.gait.stimulus import Stimulus
from eigenwalker.gait.walker_set import built_in
from eigenwalker.render.look import Look
from eigenwalker.render.raster import pictures
from tests.support.canvas import grey_levels

WALKER = built_in().walkers[0]
PAGE = '<!doctype html><body style="margin:0;height:5000px"><canvas style="display:block;{size}"></canvas>'
SET_UP = """async ([site, id]) => {
  const realFrame = requestAnimationFrame.bind(window);
  window.settle = async () => { for (let i = 0; i < 3; i++) await new Promise(realFrame); };
  window.due = [];
  window.requestAnimationFrame = (callback) => due.push(callback);
  window.now = 0;
  window.run = (seconds, hz) => {
    for (let frame = 0; frame < Math.round(seconds * hz); frame++) {
      now += 1000 / hz;
      for (const callback of due.splice(0)) callback(now);
    }
  };
  window.frame = () => run(0.01, 100);
  window.Player = (await import(`${site}/player.js`)).Player;
  window.clip = await (await fetch(`${site}/api/v1/walkers/${id}/frames`)).json();
  window.canvas = document.querySelector("canvas");
  window.player = new Player(canvas);
  player.show(clip);
  await settle();
  frame();
}"""


@pytest.fixture
def open_player(server, other_site, tmp_path, new_page):
    def open_it(size="width:300px;height:450px", **options):
        (tmp_path / "index.html").write_text(PAGE.format(size=size))
        page = new_page(**options)
        page.goto(other_site)
        page.evaluate(SET_UP, [server.url, WALKER.id])
        return page

    return open_it


def test_60_and_144_hz_show_the_same_walk(open_player):
    page = open_player()
    seen = []
    for hz in (60, 144):
        phase = page.evaluate("(hz) => (player.show(clip), frame(), run(2.5, hz), player.phase)", hz)
        assert phase == pytest.approx(2.5 * WALKER.coefficients[-1] / (2 * math.pi) % 1)
        seen.append(grey_levels(page))
    assert np.abs(seen[0] - seen[1]).max() <= 2


@pytest.mark.parametrize("ratio", [1, 1.5, 3])
def test_the_canvas_has_the_screens_pixels_and_draws_what_the_renderer_draws(open_player, ratio):
    page = open_player(device_scale_factor=ratio)
    page.evaluate("player.set({azimuth: 40, elevation: 15, lines: true}), player.phase = 0.3, frame()")
    look = Look(Camera(40, 15, round(300 * ratio), round(450 * ratio)), lines=True)
    rendered = next(pictures(Stimulus(WALKER.coefficients, phase=0.3).motion(), look))
    shown = grey_levels(page)
    assert shown.shape == rendered.shape
    assert np.abs(shown - rendered).sum() < 0.12 * rendered.sum()


def test_a_paused_canvas_stays_sharp_after_a_resize_and_a_zoom(open_player):
    page = open_player()
    page.evaluate("player.set({paused: true}), frame(), canvas.style.width = '200px', settle()")
    assert grey_levels(page).shape == (450, 200)
    metrics = {"width": 800, "height": 600, "deviceScaleFactor": 2, "mobile": False}
    page.context.new_cdp_session(page).send("Emulation.setDeviceMetricsOverride", metrics)
    page.evaluate("settle().then(frame)")
    assert grey_levels(page).shape == (900, 400)
    assert grey_levels(page).max() == 255


@pytest.mark.parametrize(("size", "expected"), [("", [300, 150]), ("width:500px", [500, 250])])
def test_a_canvas_without_a_css_size_does_not_grow(open_player, size, expected):
    page = open_player(size, device_scale_factor=2)
    page.evaluate("settle().then(frame).then(settle)")
    assert page.evaluate("[canvas.clientWidth, canvas.clientHeight]") == expected


def test_a_blend_keeps_the_phase_and_adds_frames_and_frequency(open_player):
    page = open_player()
    before = page.evaluate("run(0.3, 60), player.set({paused: true}), frame(), player.phase")
    still = grey_levels(page)
    page.evaluate("""() => {
      const up = {frequency_hz: 0.1, frames: [clip.frames[0].map(() => [0, 0, 2300 / 450])]};
      player.blend(clip, [up, up], [4, 6]);
      frame();
    }""")
    assert page.evaluate("player.phase") == before
    assert page.evaluate("player.frequency - clip.frequency_hz") == pytest.approx(1)
    assert np.abs(grey_levels(page) - np.roll(still, -10, axis=0)).sum() < 0.01 * still.sum()


def test_show_draws_on_the_next_frame_and_reports_its_time(open_player):
    page = open_player()
    page.evaluate("player.clear(), frame()")
    assert not grey_levels(page).any()
    onset, now, phase = page.evaluate(
        "async () => { const shown = player.show(clip); frame(); return [await shown, now, player.phase]; }"
    )
    assert (onset, phase) == (now, 0)
    assert grey_levels(page).max() == 255


def test_pausing_and_stepping_lose_no_phase(open_player):
    page = open_player()
    page.evaluate(
        "player.step(3), run(1, 60), player.step(-1), run(1, 60), player.set({paused: false}), frame()"
    )
    assert page.evaluate("player.phase") == 2 / 32


def test_players_share_one_loop_that_idles_when_nothing_moves_in_sight(open_player):
    page = open_player()
    page.evaluate("window.second = new Player(document.body.appendChild(document.createElement('canvas')))")
    assert page.evaluate("second.show(clip), frame(), due.length") == 1
    assert page.evaluate("second.destroy(), player.set({paused: true}), frame(), due.length") == 0
    page.evaluate("player.set({paused: false}), scrollTo(0, 3000), settle()")
    page.wait_for_function("() => (frame(), due.length === 0)", polling=20)
    page.evaluate("scrollTo(0, 0)")
    page.wait_for_function("() => (frame(), due.length === 1)", polling=20)


def test_turning_is_opt_in_and_works_by_drag_key_and_touch(open_player):
    page = open_player(has_touch=True)
    angles = "[player.options.azimuth, player.options.elevation]"

    def drag():
        page.mouse.move(100, 100)
        page.mouse.down()
        page.mouse.move(160, 140)
        page.mouse.up()

    drag()
    assert page.evaluate(angles) == [0, 0]
    page.evaluate("player.set({turnable: true})")
    drag()
    assert page.evaluate(angles) == [30, 0]
    page.evaluate("player.set({tiltable: true})")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowDown")
    assert page.evaluate(angles) == [25, 5]
    screen = page.context.new_cdp_session(page)
    for kind, points in (("Start", [100]), ("Move", [200]), ("End", [])):
        touches = [{"x": x, "y": 100} for x in points]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    page.wait_for_function("() => player.options.azimuth === 75", polling=20)


def test_emphasis_and_an_underlay_add_light_around_the_dots(open_player):
    page = open_player()
    plain = grey_levels(page)
    page.evaluate("player.show(clip, {underlay: clip}), frame()")
    layered = grey_levels(page)
    assert np.bincount(layered[(plain == 0) & (layered > 0)]).argmax() == pytest.approx(0.4 * 255, abs=1)
    page.evaluate("player.show(clip), player.set({emphasis: [1]}), frame()")
    head = np.flatnonzero(plain.any(axis=1))[0]
    assert np.flatnonzero((grey_levels(page) != plain).any(axis=1)).mean() == pytest.approx(head + 4, abs=2)


def test_a_wrong_option_or_clip_is_named(open_player):
    page = open_player()
    message = "(code) => { try { eval(code); } catch (error) { return error.message; } }"
    assert 'no option "view"' in page.evaluate(message, "player.set({view: 90})")
    assert "frequency_hz" in page.evaluate(message, "player.show({detail: 'No such walker.'})")
