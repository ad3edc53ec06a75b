"""Rendering pages."""

from functools import cache
from urllib.parse import quote

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from eigenwalker.folders import TEMPLATES
from eigenwalker.formatting import markdown
from eigenwalker.i18n import Rounded, _, ngettext
from eigenwalker.sessions.operator import known_operator
from eigenwalker.web import assets
from eigenwalker.web.context import site_of
from eigenwalker.web.language import current_choice, for_scripts, in_page
from eigenwalker.web.replies import to_json

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)


def site_path(request: Request, path: str) -> str:
    """A path such as `/about` as browsers must ask for it: under the site's prefix."""
    return site_of(request).settings.root_path + path


def absolute_url(request: Request, path: str) -> str:
    """For a link that others will open."""
    as_asked = f"{request.url.scheme}://{request.url.netloc}{site_path(request, '')}"
    return (site_of(request).settings.public_url or as_asked) + path


@pass_context
def _url(context: Context, path: str) -> str:
    return site_path(context["request"], path)


@pass_context
def _asset(context: Context, name: str) -> str:
    return _url(context, f"/static/{assets.version()}/{name}")


@pass_context
def _script(context: Context, name: str) -> Markup:
    context["scripts"].append(name)
    preloads = (_asset(context, module) for module in assets.imports_of(name))
    return Markup('<script type="module" src="{}"></script>').format(_asset(context, name)) + Markup().join(
        Markup('<link rel="modulepreload" href="{}">').format(preload) for preload in preloads
    )


def _page_data(content: object, element_id: str = "page-data") -> Markup:
    # With every "<" escaped, no text can end the element.
    text = Markup(to_json(content).decode().replace("<", "\\u003c"))
    return Markup('<script type="application/json" id="{}">{}</script>').format(element_id, text)


def _script_messages(scripts: list[str]) -> Markup:
    return _page_data(for_scripts(each for name in scripts for each in assets.messages_of(name)), "messages")


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        finalize=in_page,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"url": _url, "asset": _asset, "script": _script, "page_data": _page_data}
    environment.globals |= {
        "_": _,
        "ngettext": ngettext,
        "rounded": Rounded,
        "script_messages": _script_messages,
    }
    environment.policies["json.dumps_function"] = lambda content, **options: to_json(content).decode()
    environment.filters["markdown"] = markdown
    environment.globals["icon"] = "data:image/svg+xml," + quote(assets.prepared("icon.svg").plain, "/=:")
    return environment


def page(
    request: Request, template: str, /, *, status: int = 200, frameable: bool = False, **context: object
) -> HTMLResponse:
    """Only pages for participants are `frameable`: they have no cookie for a framing page to misuse."""
    site, choice = site_of(request), current_choice.get()
    context |= {"request": request, "simulated": site.simulated, "operator": known_operator(site.database)}
    html = choice.kept_in_links(templates().get_template(template).render(context, speech=choice, scripts=[]))
    policy = CONTENT_POLICY if frameable else f"{CONTENT_POLICY}; frame-ancestors 'none'"
    return HTMLResponse(html, status, {"Content-Security-Policy": policy})


def redirect(request: Request, path: str) -> RedirectResponse:
    return RedirectResponse(current_choice.get().kept_in(site_path(request, path)), 303)
