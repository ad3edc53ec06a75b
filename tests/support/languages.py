"""A pseudo-language: English in Cyrillic letters and 40% longer, so any Latin word was not translated."""

import string

from babel.messages import Catalog
from babel.messages.pofile import write_po

from eigenwalker.i18n.extraction import marked_messages
from eigenwalker.i18n.messages import PLACEHOLDER

PSEUDO = "ru"
_LETTERS = "абцдефгхийклмнопярстувшжыз"
_CYRILLIC = str.maketrans(string.ascii_letters, _LETTERS + _LETTERS.upper())
_LONGER = str.maketrans({vowel: vowel * 2 for vowel in "aeiouy"})

# Also what is hidden, said only by a screen reader, or waiting in a template.
LATIN = """() => {
    const texts = [document.title], skipped = "script, noscript, textarea, [translate=no], body [lang]";
    const read = (root) => {
        for (const element of root.querySelectorAll("*")) {
            if (element.content instanceof DocumentFragment) read(element.content);
            if (element.closest(skipped)) continue;
            const own = [...element.childNodes].map((node) => (node instanceof Text ? node.data : ""));
            const named = ["aria-label", "aria-valuetext", "title", "placeholder", "alt"];
            texts.push(...own, ...named.map((name) => element.getAttribute(name) ?? ""));
        }
    };
    read(document.body);
    return texts.filter((text) => /[A-Za-z]{2}/.test(text)).map((text) => text.trim());
}"""
CUT_OFF = """() => {
    const cut = document.documentElement.scrollWidth > innerWidth ? [`the page ${location.pathname}`] : [];
    const range = new Range();
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const { data, parentElement } = texts.currentNode;
        range.selectNodeContents(texts.currentNode);
        const text = range.getBoundingClientRect();
        const isShown = parentElement.checkVisibility({ visibilityProperty: true });
        if (!data.trim() || !text.width || !isShown || parentElement.closest(".skip, .brand, svg")) continue;
        let fits = text.left > -1 && text.right < innerWidth + 1;
        for (let box = parentElement; box; box = box.parentElement) {
            const { overflowX, clipPath, position, display } = getComputedStyle(box);
            if (clipPath !== "none" || overflowX === "auto") {
                fits ||= clipPath !== "none" || box.matches(".scroll");
                break;
            }
            const { left, right, top, bottom, width } = box.getBoundingClientRect();
            if (width && display !== "inline") {
                fits &&= text.left > left - 1 && text.right < right + 1;
                fits &&= text.top > top - 8 && text.bottom < bottom + 8; // Letters may exceed a tight line.
            }
            if (["fixed", "absolute"].includes(position)) break;
        }
        if (!fits) cut.push(data.trim());
    }
    return cut;
}"""


def pseudo(english):
    pieces = PLACEHOLDER.split(english)
    pieces[::2] = (words.translate(_LONGER).translate(_CYRILLIC) for words in pieces[::2])
    pieces[1::2] = (f"{{{name}}}" for name in pieces[1::2])
    return "".join(pieces)


def install_pseudo_language(settings):
    catalogue = Catalog(PSEUDO)
    for one, *several in marked_messages():
        if several:
            catalogue.add((one, *several), (pseudo(one), *[pseudo(several[0])] * 2))
        else:
            catalogue.add(one, pseudo(one))
    with (settings.data_dir / f"{PSEUDO}.po").open("wb") as file:
        write_po(file, catalogue)
