import numpy as np

import eigenwalker as ew


def test_walkers_clips_and_axes_move_in_a_notebook(page):
    walkers = ew.built_in()
    speed = ew.named_axis(walkers, "speed")
    held = ew.hold(speed.axis, ew.named_axis(walkers, "cadence"))
    masked = ew.Stimulus(speed.at(1), mask=20)
    for shown in (walkers.walkers[0], ew.Clip.of(speed.mean), masked, speed, speed.axis, held):
        page.set_content(shown._repr_html_())
        picture = page.get_by_role("img")
        first = picture.screenshot()
        assert any(not np.array_equal(picture.screenshot(), first) for _ in range(10))
