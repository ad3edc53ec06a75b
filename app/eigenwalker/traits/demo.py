"""A throwaway installation of simulated raters."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from eigenwalker.accounts.credentials import issue, sign_out
from eigenwalker.accounts.researchers import Researcher, create_account, holder_of
from eigenwalker.db.database import Database
from eigenwalker.db.facts import is_simulated
from eigenwalker.errors import NotFoundError
from eigenwalker.installation import open_installation
from eigenwalker.settings import Settings
from eigenwalker.traits.atlas import Atlas
from eigenwalker.traits.planted import NAMED_TRAITS, Planted
from eigenwalker.traits.simulation import simulate_raters

DEMO_RATINGS = 24_000
PUBLISHED = 9


class Demo(NamedTuple):
    settings: Settings
    planted: Planted
    sign_in: str


@contextmanager
def open_demo() -> Iterator[Demo]:
    """In a temporary folder that is deleted afterwards, whatever database the environment names."""
    with TemporaryDirectory(prefix="eigenwalker-demo-") as folder:
        settings = Settings(data_dir=Path(folder), database_url="", public_url="")
        with open_installation(settings) as database:
            planted = simulate_raters(database, DEMO_RATINGS, len(NAMED_TRAITS))
            atlas = Atlas(database, None)
            for trait in atlas.traits()[:PUBLISHED]:
                atlas.edit.publish(trait.id)
            # Nobody learns the password: the printed link is the only way in.
            researcher = create_account(database, "Demo", secrets.token_urlsafe())
            sign_in = issue(database, "sign_in", researcher.id, "The demo's link")
        yield Demo(settings, planted, sign_in)


def use_sign_in(database: Database, token: str) -> Researcher:
    """Works once, and only on a simulated site."""
    with database.read() as connection:
        researcher = holder_of(connection, token, "sign_in") if is_simulated(connection) else None
    if researcher is None:
        raise NotFoundError("This link has been used; start `eigenwalker demo` again for a new one.")
    sign_out(database, token)
    return researcher
