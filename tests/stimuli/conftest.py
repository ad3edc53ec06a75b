import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def other_site(tmp_path):
    """Someone else's web server, on an origin of its own, which serves `tmp_path`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()
