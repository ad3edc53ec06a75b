import json
import re

import pytest

from tests.support.databases import on_sqlite

pytestmark = on_sqlite

NO_SESSION = "There is no such session; it may have been deleted or have expired."
DUTCH = f"""
msgid "Start rating"
msgstr "Begin <nu>"

msgid "Copied"
msgstr "Gekopieerd"

msgid "Waiting for the server. Your answers are safe."
msgstr "Even wachten."

msgid "{NO_SESSION}"
msgstr "Geen sessie."
"""


def spoken(reply):
    return re.search(r'<html lang="(.*?)" dir="(.*?)"', reply.text).groups()


def script_messages(reply):
    return json.loads(re.search(r'id="messages">(.*?)</script>', reply.text)[1])["forms"]


@pytest.mark.parametrize(
    ("address", "header", "expected"),
    [
        ("/about", "", "en"),
        ("/about", "da, fr-CA;q=0.7, de;q=0.8, es;q=x", "de"),
        ("/about", "de;q=0, *", "en"),
        ("/about?lang=zh_CN", "de", "zh"),
        ("/about?lang=../tlh", "es-419", "es"),
        ("/nowhere?lang=AR", "de", "ar"),
    ],
)
def test_the_address_comes_before_the_browser(client, address, header, expected):
    reply = client.get(address, headers={"Accept-Language": header, "Accept": "text/html"})
    assert spoken(reply) == (expected, "rtl" if expected == "ar" else "ltr")
    assert "Accept-Language" in reply.headers["Vary"] and "set-cookie" not in reply.headers


def test_researchers_pages_stay_english(client):
    reply = client.get("/research?lang=ar", headers={"Accept-Language": "ar", "Accept": "text/html"})
    assert spoken(reply) == ("en", "ltr") and "hreflang" not in reply.text


def test_links_pass_on_only_a_language_that_was_chosen(client):
    html = client.get("/join/NOSUCH?PROLIFIC_PID=a%26b&lang=fr").text
    assert 'href="/about?lang=fr#privacy"' in html and 'name="lang" value="fr"' in html
    assert 'href="?PROLIFIC_PID=a%26b&amp;lang=ar"' in html
    assert 'href="/about#privacy"' in client.get("/", headers={"Accept-Language": "fr"}).text


def test_countries_are_named_and_sorted_for_the_language(client):
    names = re.findall(r'<option value="[A-Z]{2}">(.*?)<', client.get("/?lang=de").text)
    assert names.index("Deutschland") < names.index("Österreich") < names.index("Pakistan")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_in_the_data_folder_adds_a_language(client, settings, encoding):
    (settings.data_dir / "nl.po").write_text(DUTCH, encoding, newline="\r\n")
    dutch = {"Accept-Language": "nl-BE"}
    front = client.get("/", headers=dutch)
    assert "Begin &lt;nu&gt;" in front.text and ">Nederlands</a>" in front.text
    assert script_messages(front) == {"Copied": ["Gekopieerd"]}
    assert len(script_messages(client.get("/rate/x?lang=nl"))) == 2
    assert client.get("/api/v1/sessions/x", headers=dutch).json() == {"detail": "Geen sessie.", "field": "id"}
    assert "Gekopieerd" not in client.get("/?lang=de").text


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("de.po", 'msgid "Study {code}"\nmsgstr "Studie {kode}"', "line 1: 'Study {code}' must have {code}"),
        ("ar.po", 'msgid "a"\nmsgid_plural "b"\nmsgstr[0] "c"\nmsgstr[1] "d"', "needs 6 plural forms"),
        ("de.po", "<html>", "de.po is not used"),
        ("nl.po", 'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n;\\n"', "Plural-Forms"),
        ("german.po", "", "its name must be a language code"),
    ],
)
def test_a_faulty_file_is_named_and_harms_nothing(client, settings, caplog, name, content, problem):
    (settings.data_dir / name).write_text(content)
    assert client.get(f"/?lang={name[:2]}").status_code == 200
    assert problem in caplog.text


def test_a_correction_leaves_the_rest_of_a_shipped_language(client, settings):
    before = client.get("/join?lang=de").text
    (settings.data_dir / "de.po").write_text('msgid "Go on"\nmsgstr "Auf geht’s"', "utf-8")
    corrected = re.sub('(<button class="primary">).*?<', r"\1Auf geht’s<", before)
    assert client.get("/join?lang=de").text.startswith(corrected.partition("</footer>")[0])
