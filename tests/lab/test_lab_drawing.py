"""The renderer, measured on the pixels that it draws."""

import json

import numpy as np
import pytest
from scipy import ndimage

SETUP = """async (stimulus) => {
  const folder = new URL(".", document.querySelector("script[src*='js/lab/']").src);
  const { Stage } = await import(new URL("stage.js", folder));
  const { scene, cycles } = await (await fetch(`/api/v1/lab/demonstration/${stimulus}`)).json();
  const element = document.body.appendChild(document.createElement("div"));
  element.className = "lab-stage";
  window.stage = new Stage(element, scene);
  window.showing = cycles[0];
  window.levels = (selector) => {
    const canvas = element.querySelector(selector);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const grey = Array.from({ length: data.length / 4 }, (_, at) => (data[4 * at + 3] ? data[4 * at] : 128));
    return JSON.stringify([canvas.getBoundingClientRect().width, grey]);
  };
  stage.scale(20);
}"""


@pytest.fixture(scope="module")
def page(browser, server):
    page = browser.new_page(reduced_motion="reduce", viewport={"width": 1000, "height": 800})
    page.goto(f"{server.url}/lab")
    yield page
    page.close()


def contrast(page, selector):
    """Light relative to the background, and each pixel's x and y in degrees."""
    width, grey = json.loads(page.evaluate("(selector) => levels(selector)", selector))
    size = round(len(grey) ** 0.5)
    light = ((np.reshape(grey, (size, size)) / 255 + 0.055) / (128 / 255 + 0.055)) ** 2.4
    places = ((np.arange(size) + 0.5) / size - 0.5) * width / 20
    return light - 1, places[None, :], -places[:, None]


def test_a_patch_is_the_papers_gabor(page):
    page.evaluate(SETUP, "walker")
    page.evaluate("stage.draw({...showing, frequency: 0.8, patches: [[[2, -3, 0.5]]]}, 0)")
    drawn, x, y = contrast(page, ".lab-patches")
    x, y = x - 2, y + 3
    wave = np.sin(2 * np.pi * 0.8 * (y * np.cos(0.5) - x * np.sin(0.5)))
    assert np.abs(drawn - 0.5 * np.exp(-(x**2 + y**2) / (2 * 0.84**2)) * wave).max() < 0.02


@pytest.mark.parametrize("stimulus", ["walker", "square"])
def test_three_quarters_of_the_noise_move_at_the_papers_speed(page, stimulus):
    page.evaluate(SETUP, stimulus)

    def carried(direction, sign):
        frames = []
        for frame in (0, 1):
            page.evaluate(
                "([d, frame]) => stage.draw({...showing, context: 'surround', context_direction: d}, frame)",
                [direction, frame],
            )
            frames.append(contrast(page, ".lab-surround"))
        (before, x, y), (after, _, _) = frames
        assert (np.ptp(x), np.abs(after).max()) == pytest.approx((39, 0.1), rel=0.1)
        assert not after[np.hypot(x, y) < 6.9].any()
        place = (x + 1j * y)[ring := np.abs(np.hypot(x, y) - 14) < 3]
        # Where a leftward or clockwise grain was a sixtieth of a second ago.
        source = (
            place + sign * 6.7 / 60 if stimulus == "walker" else place * np.exp(sign * 1j * np.radians(4))
        )
        column, row = (
            np.rint((v - x.min()) / np.diff(x).mean()).astype(int) for v in (source.real, -source.imag)
        )
        return np.corrcoef(after[ring], before[row, column])[0, 1]

    assert [carried(0, 1), carried(1, -1), carried(None, 1)] == pytest.approx([0.75, 0.75, 0], abs=0.04)


def test_the_crowd_is_eight_figures_that_mirror_with_their_direction(page):
    page.evaluate(SETUP, "square")
    pictures = []
    for direction in (0, 1):
        page.evaluate("(d) => stage.draw({...showing, context: 'crowd', context_direction: d}, 3)", direction)
        pictures.append(contrast(page, ".lab-crowd")[0] > 1)
    assert ndimage.label(pictures[0])[1] == 8 * 8
    assert (pictures[0] & pictures[1][:, ::-1]).sum() > 0.9 * pictures[0].sum()
    assert (pictures[0] & pictures[1]).sum() < 0.2 * pictures[0].sum()


@pytest.mark.parametrize(
    ("hertz", "stall", "dropped"), [(30, 0, 30), (59.94, 0, 0), (75, 0, 0), (144, 0, 0), (60, 5, 5)]
)
def test_a_trial_lasts_one_second_at_any_refresh_rate_and_counts_dropped_frames(page, hertz, stall, dropped):
    page.evaluate(SETUP, "walker")
    shown = page.evaluate(
        """async ([hertz, stall]) => {
          const real = requestAnimationFrame;
          let refreshes = 0;
          window.requestAnimationFrame = (callback) => {
            if (callback.name) return real(callback);
            refreshes += refreshes === 20 ? 1 + stall : 1;
            callback((refreshes * 1000) / hertz + Math.sin(refreshes));
          };
          return stage.present(showing).finally(() => (window.requestAnimationFrame = real));
        }""",
        [hertz, stall],
    )
    assert shown["shown_ms"] == pytest.approx(1000, abs=5)
    assert shown["dropped_frames"] == dropped


def test_cropping_by_a_small_screen_is_measured(page):
    page.evaluate(SETUP, "walker")
    present = "(scale) => (stage.scale(scale), stage.present({...showing, context: 'surround'}))"
    whole, cut = page.evaluate(present, 20), page.evaluate(present, 80)
    assert (whole["cropped_patches"], whole["cropped_context"]) == (0, 0)
    assert cut["cropped_patches"] > 10
    assert cut["cropped_context"] == 1
