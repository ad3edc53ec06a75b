import io
import json
import math
import zipfile

import av
import c3d
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from eigenwalker.errors import EigenwalkerError
from eigenwalker.gait.projection import Camera
from eigenwalker.gait.stimulus import Motion, Stimulus
from eigenwalker.gait.walker import JOINTS, poses
from eigenwalker.gait.walker_set import built_in
from eigenwalker.render.look import Look
from eigenwalker.render.raster import pictures
from eigenwalker.render.render import Film

WALKER, OTHER = built_in().coefficients[[0, 25]]
SMALL = Camera(view=30, width=120, height=180)


def with_period(walker, period):
    return np.append(walker[:-1], 2 * math.pi / period)


def drawn(film):
    return np.stack(list(pictures(film.stimulus.motion(film.fps, film.look.duration), film.look)))


@pytest.mark.parametrize(
    ("view", "elevation", "point", "offset"),
    [
        (0, 0, (0, 100, 0), (1, 0)),  # The walker's left is the viewer's right.
        (90, 0, (100, 0, 0), (1, 0)),
        (90, 0, (0, 0, 100), (0, -1)),
        (0, 90, (100, 0, 0), (0, 1)),  # From above, the front is at the bottom.
    ],
)
def test_views_point_the_right_way(view, elevation, point, offset):
    camera = Camera(view, elevation, 600, 1000, field_mm=2000)
    origin, moved = camera.project(np.array([(0, 0, 0), point], float))
    assert moved - origin == pytest.approx(50 * np.array(offset))


def test_a_duration_keeps_the_exact_tempo():
    motion = Stimulus(WALKER, speed=1.5, phase=0.25).motion(100, 3)
    expected = poses(WALKER, math.pi / 2 + 1.5 * WALKER[-1] * np.arange(300) / 100)
    assert np.allclose(motion.positions, expected)


@given(st.floats(0.5, 2), st.sampled_from([10, 25, 50, 60, 144]), st.booleans())
def test_a_loop_has_no_seam_and_keeps_the_tempo(period, fps, sweep):
    stimulus = Stimulus(with_period(WALKER, period), with_period(OTHER, period) if sweep else None)
    frames, cycles = stimulus.length(fps)
    assert frames / fps / cycles == pytest.approx(period, rel=0.0031)
    positions = stimulus.motion(fps).positions
    moves = np.linalg.norm(np.diff(positions, axis=0, append=positions[:1]), axis=(1, 2))
    assert 0.5 * moves[:-1].min() < moves[-1] < 1.2 * moves[:-1].max()


def test_a_sweep_reaches_the_other_walker_and_its_tempo_half_way():
    slow, fast = with_period(WALKER, 1.5), with_period(WALKER, 0.75)
    fast[2] += 100
    positions = Stimulus(slow, fast).motion(100, 100).positions
    head = positions[:, 0, 2]
    assert head[4925:5075].mean() - head[:150].mean() == pytest.approx(100, abs=3)
    strides = np.diff(np.flatnonzero(np.diff(np.sign(positions[:, 11, 0])) > 0))
    assert (strides[0], strides.min()) == pytest.approx((150, 75), rel=0.04)


@given(st.floats(-300, 300), st.floats(500, 1500), st.floats(30, 150))
def test_a_dot_is_antialiased_to_its_true_area_and_place(y, z, size):
    look, point = Look(dot_size=size), np.array([0, y, z])
    picture = next(pictures(Motion(point[None, None], 1, False), look)) / 255
    assert picture.sum() == pytest.approx(math.pi * look.dot_radius_px**2, rel=0.02)
    centre = [np.average(index + 0.5, weights=picture) for index in np.indices(picture.shape)]
    assert centre[::-1] == pytest.approx(look.camera.project(point), abs=0.03)


def test_dots_beyond_the_edge_do_not_wrap_around():
    look = Look(Camera(width=100, height=100, field_mm=1000), dot_size=100, lines=True)
    points = np.tile([0.0, 5000, 420], (1, 15, 1))
    points[0, 0, 1] = 500
    picture = next(pictures(Motion(points, 1, False), look))
    assert picture[50, 99] == 255
    assert not picture[:, :90].any()


def test_a_gif_holds_every_frame_exactly_and_loops_in_time():
    film = Film(Stimulus(WALKER, mask=10), "gif", Look(SMALL, lines=True))
    with Image.open(io.BytesIO(film.content())) as gif:
        assert gif.info["loop"] == 0
        frames = [
            (np.array(each.convert("L")), each.info["duration"]) for each in ImageSequence.Iterator(gif)
        ]
    assert np.array_equal([frame for frame, _ in frames], drawn(film))
    cycles = sum(delay for _, delay in frames) / 1000 * WALKER[-1] / (2 * math.pi)
    assert cycles == pytest.approx(round(cycles), rel=0.0031)


def test_a_gif_of_a_set_duration_plays_once():
    with Image.open(
        io.BytesIO(Film(Stimulus(WALKER), "gif", Look(SMALL, fps=25, duration=0.4)).content())
    ) as gif:
        assert (gif.n_frames, gif.info["duration"], "loop" in gif.info) == (10, 40, False)


def test_an_mp4_has_the_frames_the_rate_and_true_black_and_white():
    film = Film(Stimulus(WALKER), "mp4", Look(SMALL, dot_size=100, fps=30, duration=1))
    with av.open(io.BytesIO(film.content())) as video:
        stream = video.streams.video[0]
        assert (stream.codec_context.name, stream.average_rate, video.duration) == ("h264", 30, 1_000_000)
        frames = np.stack([frame.to_ndarray(format="rgb24")[..., 1] for frame in video.decode(stream)])
    expected = drawn(film)
    assert np.abs(frames - expected.astype(int)).mean() < 0.5
    assert np.median(frames[expected == 255]) >= 250
    assert np.median(frames[expected == 0]) == 0


def test_png_frames_are_numbered_in_order():
    film = Film(Stimulus(WALKER), "png", Look(SMALL, duration=0.2))
    with zipfile.ZipFile(io.BytesIO(film.content())) as archive:
        frames = [np.array(Image.open(io.BytesIO(archive.read(name)))) for name in sorted(archive.namelist())]
    assert np.array_equal(frames, drawn(film))


@pytest.mark.filterwarnings("ignore:No analog data")
def test_the_coordinate_formats_agree():
    stimulus, look = Stimulus(WALKER, inverted=True, mask=2), Look(SMALL, fps=120, duration=0.5)
    expected = stimulus.motion(120, 0.5).positions
    table, content, binary = (Film(stimulus, each, look).content() for each in ("csv", "json", "c3d"))
    names = [*JOINTS, "mask1", "mask2"]

    table = pd.read_csv(io.BytesIO(table))
    assert np.allclose(table["time"], np.arange(60) / 120, atol=1e-6)
    for point, name in enumerate(names):
        assert np.allclose(table[[f"{name}_{axis}" for axis in "xyz"]], expected[:, point], atol=0.006)
        assert np.allclose(table[f"{name}_screen_y"], SMALL.project(expected)[:, point, 1], atol=0.006)

    content = json.loads(content)
    assert (content["fps"], content["points"]) == (120, names)
    assert np.allclose(content["frames"], expected, atol=0.006)
    assert np.allclose(content["screen"], SMALL.project(expected), atol=0.006)

    reader = c3d.Reader(io.BytesIO(binary))
    assert (reader.point_rate, [label.strip() for label in reader.point_labels]) == (120, names)
    assert np.allclose([points[:, :3] for _, points, _ in reader.read_frames()], expected, atol=0.001)


@pytest.mark.filterwarnings("ignore:No analog data")
def test_the_largest_c3d_mask_can_be_read_again():
    content = Film(Stimulus(WALKER, mask=240), "c3d", Look(fps=59.94, duration=0.1)).content()
    assert c3d.Reader(io.BytesIO(content)).point_labels[-1].strip() == "mask240"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Film(Stimulus(WALKER), "gif", Look(fps=30)), "cannot keep time at 30 fps"),
        (lambda: Film(Stimulus(WALKER), "csv", Look(fps=0)), "fps is 0"),
        (lambda: Film(Stimulus(WALKER), "avi"), "no format 'avi'"),
        (lambda: Film(Stimulus(WALKER), "mp4", Look(Camera(width=401))), "width must be even"),
        (lambda: Film(Stimulus(WALKER, mask=241), "c3d"), "takes 255 dots"),
        (lambda: Film(Stimulus(WALKER, mask=500), "csv", Look(fps=360, duration=120)), "positions"),
        (lambda: Film(Stimulus(WALKER), "csv", Look(duration=math.inf)), "duration is inf"),
        (lambda: Camera(view=math.nan), "view is nan"),
        (lambda: Stimulus(WALKER[:-1]), "226 numbers"),
        (lambda: Stimulus(WALKER * math.nan), "226 numbers"),
        (lambda: Stimulus(WALKER, sweep_to=-WALKER), "frequency"),
        (lambda: Stimulus(WALKER, seed=-1), "seed is -1, but must be from 0 to 4,294,967,295"),
    ],
)
def test_what_cannot_be_made_is_refused_with_the_cause(make, cause):
    with pytest.raises(EigenwalkerError, match=cause):
        make()
