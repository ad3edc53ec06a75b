"""Drawing stimuli against the usual ways in Python, and what rendering does to saving ratings."""

import io
import statistics
import tempfile
import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import httpx
from matplotlib.animation import FuncAnimation, PillowWriter
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from benchmarks.measuring import installation, milliseconds, print_table, seconds
from eigenwalker.arrays import Floats
from eigenwalker.gait.projection import Camera
from eigenwalker.gait.stimulus import Stimulus
from eigenwalker.gait.walker_set import built_in
from eigenwalker.render.look import Look
from eigenwalker.render.render import FILM_FORMATS, Film, FilmFormat
from tests.support.command import run
from tests.support.server import Server
from tests.support.visits import Visit

CASES = {
    "400 × 600, 15 dots": (Camera(30), 0),
    "400 × 600, 215 dots": (Camera(30), 200),
    "1920 × 1080, 15 dots": (Camera(30, width=1920, height=1080), 0),
}
REPEATS = 3
DPI = 100
SUPERSAMPLING = 3
RATINGS = 400
HEAVY_RENDER = "/api/v1/render?format=mp4&width=1920&height=1080&mask=200&duration=1"


def pixels(film: Film) -> Floats:
    return film.look.camera.project(film.stimulus.motion(film.fps, film.look.duration).positions)


def with_matplotlib(film: Film) -> None:
    camera, frames = film.look.camera, pixels(film)
    figure = Figure((camera.width / DPI, camera.height / DPI), DPI, facecolor="black")
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, camera.width), ylim=(camera.height, 0))
    axes.set_axis_off()
    (dots,) = axes.plot([], [], "wo", markersize=2 * film.look.dot_radius_px * 72 / DPI, markeredgewidth=0)

    def show(frame: int) -> list[Artist]:
        dots.set_data(*frames[frame].T)
        return [dots]

    with tempfile.TemporaryDirectory() as folder:
        FuncAnimation(figure, show, len(frames)).save(f"{folder}/walker.gif", PillowWriter(round(film.fps)))


def with_pillow(film: Film, scale: int) -> None:
    """Pillow's circles have hard edges and whole-pixel places, unless drawn larger and reduced."""
    camera, pictures = film.look.camera, []
    for points in scale * pixels(film):
        picture = Image.new("L", (scale * camera.width, scale * camera.height))
        pen = ImageDraw.Draw(picture)
        for point in points.tolist():
            pen.circle(point, scale * film.look.dot_radius_px, fill=255)
        pictures.append(picture.reduce(scale))
    pictures[0].save(io.BytesIO(), "GIF", save_all=True, append_images=pictures[1:], duration=20, loop=0)


def film_of(case: str, format: FilmFormat = "gif") -> Film:
    camera, mask = CASES[case]
    stimulus = Stimulus(built_in().coefficients[0], mask=mask)
    return Film(stimulus, format, Look(camera, fps=50, duration=1))


def compare_gifs(case: str) -> list[str]:
    film = film_of(case)
    ours = milliseconds(film.content, REPEATS)
    others = [
        milliseconds(partial(with_matplotlib, film)),
        *(milliseconds(partial(with_pillow, film, scale), REPEATS) for scale in (SUPERSAMPLING, 1)),
    ]
    return [case, f"{ours:.0f} ms", *(f"{ms:.0f} ms ({ms / ours:.1f} ×)" for ms in others)]


def compare_formats(case: str) -> list[str]:
    return [case, *(f"{milliseconds(film_of(case, each).content, REPEATS):.1f}" for each in FILM_FORMATS)]


def time_command(output: str, *options: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        taken = seconds(lambda: run("render", "-o", Path(folder, output), *options).check_returncode())
    return [f"`{' '.join(['eigenwalker render -o', output, *options])}`", f"{taken:.2f}"]


def time_ratings() -> Iterator[list[str]]:
    with installation() as settings, Server(settings) as server:
        visit, done = Visit(server.client), threading.Event()

        def report(label: str) -> list[str]:
            puts = (partial(visit.put, trial % len(visit.trials), 1 + trial % 5) for trial in range(RATINGS))
            centiles = statistics.quantiles([milliseconds(put) for put in puts], n=100)
            return [label, f"{centiles[49]:.1f} ms", f"{centiles[98]:.1f} ms"]

        def keep_rendering() -> None:
            while not done.is_set():
                httpx.get(server.url + HEAVY_RENDER, timeout=120, trust_env=False).raise_for_status()

        yield report("Idle server")
        server.client.get("/api/v1/render").raise_for_status()
        renderers = [threading.Thread(target=keep_rendering) for _ in range(4)]
        for renderer in renderers:
            renderer.start()
        try:
            yield report("While four clients ask for 1920 × 1080 MP4s")
        finally:
            done.set()
            for renderer in renderers:
                renderer.join()


def main() -> None:
    others = ["matplotlib", "Pillow, supersampled", "Pillow, hard edges"]
    print_table(["A GIF of 50 frames", "Eigenwalker", *others], map(compare_gifs, CASES))
    print_table(["50 frames, in ms", *map(str.upper, FILM_FORMATS)], map(compare_formats, CASES))
    batch = ["--walker", "all", "--view", "0", "--view", "30", "--view", "90"]
    print_table(["Command", "Seconds"], [time_command("one.gif"), time_command("all.zip", *batch)])
    print_table(["Saving one rating at a time", "Median", "p99"], time_ratings())


if __name__ == "__main__":
    main()
