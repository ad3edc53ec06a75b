"""The wheel serves the site by itself, from any folder."""

import re
import subprocess
import sys
import zipfile

from eigenwalker.settings import Settings
from tests.support.server import Server
from tests.support.shared import ROOT
from tests.support.visits import Visit


def test_a_wheel_serves_the_site(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    start = (
        f"import sys; sys.path.insert(0, {str(tmp_path / 'site')!r}); "
        "from eigenwalker import folders; print(folders.STATIC, flush=True); "
        "from eigenwalker.cli.main import main; main()"
    )
    with Server(
        Settings(data_dir=tmp_path / "data"), command=(sys.executable, "-c", start, "serve")
    ) as server:
        assert str(tmp_path / "site/eigenwalker/static") in server.log
        files = re.findall(r'"(/static/[^"]+)"', server.client.get("/").text)
        assert files and all(server.client.get(file).is_success for file in files)
        assert Visit(server.client).rate([4]).stored() == {0: 4}
