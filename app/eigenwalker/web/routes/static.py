from fastapi import APIRouter, Request, Response

from eigenwalker.web import assets
from eigenwalker.web.replies import FOR_EVER

router = APIRouter(include_in_schema=False)


@router.get("/static/{version}/{name:path}")
async def static_file(request: Request, version: str, name: str) -> Response:
    # During an upgrade a page may ask for another release's files; those replies must not be kept.
    return assets.prepared(name).reply(request, FOR_EVER if version == assets.version() else "no-store")


@router.get("/player.js")
@router.get("/jspsych-plugin.js")
async def script_for_other_sites(request: Request) -> Response:
    name = request.url.path.rpartition("/")[2]
    return assets.prepared(f"js/{name}").reply(request, "public, max-age=3600")
