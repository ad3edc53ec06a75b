"""An upload's folder, between its arrival and its build: the files, and what the researcher wants of them."""

import hashlib
import pickle
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import Connection

from eigenwalker import mocap
from eigenwalker.errors import ConflictError, InvalidInputError
from eigenwalker.replacing import write_whole
from eigenwalker.sets import archive
from eigenwalker.sets.answers import Answers, Option
from eigenwalker.sets.building import Recipe
from eigenwalker.sets.inventory import take_inventory
from eigenwalker.sets.review import Review, propose
from eigenwalker.sets.uploads import Upload, find_upload, uploads_folder
from eigenwalker.settings import Settings
from eigenwalker.text import Prose

REMOVE_OFFSETS = {"auto": None, "keep": False, "remove": True}


class Wishes(Answers):
    """With `review`, the upload waits to be reviewed even if nothing is in doubt."""

    extend: bool = False
    offsets: Literal["auto", "keep", "remove"] = "auto"
    units: Literal["mm", "cm", "m", "in"] | None = None
    rate: Annotated[float | None, Field(gt=0, allow_inf_nan=False)] = None
    review: bool = False


class UploadOrder(Wishes):
    accepted: bool = False

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.extend, REMOVE_OFFSETS[self.offsets])

    @property
    def revision(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude={"accepted"}).encode()).hexdigest()[:16]


class Correction(BaseModel):
    """Replaces the answers of an option that begin with `about`, such as "score=", by that and each value."""

    option: Option | Literal["units", "rate"]
    about: Prose = ""
    values: Annotated[list[Prose], Field(max_length=100)]


@dataclass(frozen=True)
class Staged:
    folder: Path

    @property
    def order(self) -> UploadOrder:
        return UploadOrder.model_validate_json((self.folder / "order.json").read_bytes())

    def save_order(self, order: UploadOrder) -> None:
        write_whole(self.folder / "order.json", order.model_dump_json().encode())

    def unpack(self, descriptor: int) -> None:
        """The zip's files go one level down, where none can pass for the order or the inventory."""
        (files := self.folder / "files").mkdir()
        archive.unpack(descriptor, files)
        (self.folder / "inventory").write_bytes(pickle.dumps(take_inventory(files, confined=True)))

    def review(self, order: UploadOrder, *, strict: bool = False) -> Review:
        inventory = pickle.loads((self.folder / "inventory").read_bytes())
        return propose(inventory, order, mocap.Options(order.units, order.rate), strict=strict)

    def correct(self, correction: Correction) -> None:
        """A correction that leaves no proposal is refused, and changes nothing."""
        fields, about = self.order.model_dump(), correction.about
        if isinstance(before := fields[correction.option], list):
            kept = [answer for answer in before if not answer.startswith(about)]
            fields[correction.option] = [*kept, *(about + value for value in correction.values)]
        else:
            fields[correction.option] = "".join(correction.values) or None
        try:
            order = UploadOrder.model_validate(fields)
        except ValidationError as error:
            raise InvalidInputError(f"{error.errors()[0]['msg']}.", field=correction.option) from None
        self.review(order)
        self.save_order(order)

    def erase(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def awaiting_review(
    connection: Connection, settings: Settings, owner_id: int, upload_id: str
) -> tuple[Upload, Staged]:
    upload = find_upload(connection, owner_id, upload_id)
    if upload.state != "review":
        raise ConflictError(
            upload.problems[0] if upload.state == "failed" else "This upload awaits no review."
        )
    if not (folder := uploads_folder(settings) / upload.id).is_dir():
        raise ConflictError(
            "This server does not have the upload's files: delete it and upload the zip again."
        )
    return upload, Staged(folder)
