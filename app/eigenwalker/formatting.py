"""Text that researchers write in Markdown, as HTML that is safe to put into a page."""

from functools import lru_cache

from markupsafe import Markup


@lru_cache(maxsize=64)
def markdown(text: str) -> Markup:
    """Headings, lists, emphasis and links. HTML stays text, and a line break stays one.

    Headings start below the page's own, and links open a new tab, so that nobody loses their place.
    """
    from markdown_it import MarkdownIt

    # Pages load no picture from elsewhere. In plain text an indent is no code, and "[1]: …" must not vanish.
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable(["image", "code", "reference"])
    tokens = parser.parse(text)
    levels = sorted({token.tag for token in tokens if token.type == "heading_open"})
    for token in tokens:
        if token.tag in levels:
            token.tag = f"h{min(levels.index(token.tag) + 2, 6)}"
        for child in token.children or ():
            if child.type == "link_open":
                child.attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
    html = Markup(parser.renderer.render(tokens, parser.options, {}))
    return Markup('<div class="prose" dir="auto">{}</div>').format(html)
