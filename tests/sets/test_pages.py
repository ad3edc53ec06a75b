import re

from playwright.sync_api import expect

from eigenwalker.exports.set_report import report_html
from eigenwalker.sets.quality import Quality
from tests.sets.lab import built_from, lab_files, recording, write, zipped
from tests.support.pages import assert_usable
from tests.support.researchers import Account

MARKUP = "<img src=x onerror=alert(1)>"
PATIENT_MS = 600_000  # Builds run at the lowest priority.
# The colours that a canvas holds besides black: a walker is white, and its recording grey.
SHADES = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const count = (shade) => data.filter((value, index) => index % 4 === 0 && value === shade).length;
  return count(255) > 50 && count(102) > 50 && canvas.toDataURL();
}"""


def drawn(page):
    canvas = page.locator("canvas").first
    canvas.scroll_into_view_if_needed()
    return page.wait_for_function(SHADES, arg=canvas.element_handle()).json_value()


def test_the_report_file_animates_each_walker_over_its_recording_without_a_network(new_page, tmp_path):
    files = lab_files(9)
    files["manifest.csv"] = files["manifest.csv"].replace("patient_00", MARKUP) + f"\nlost,</script>{MARKUP}"
    built = built_from(write(tmp_path, files))
    report = tmp_path / "report.html"
    report.write_bytes(report_html(Quality.of(MARKUP, built.walker_set, built.people, built.log)))
    page, asked = new_page(offline=True, reduced_motion="reduce"), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(report.as_uri())

    still = drawn(page)
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("before => document.querySelector('canvas').toDataURL() !== before", arg=still)
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("canvas")).to_have_count(9)
    expect(page.locator(".scree rect")).to_have_count(8)
    expect(page.locator(".causes")).to_contain_text(f"</script>{MARKUP}The file was not found.")
    expect(page.locator("img")).to_have_count(0)
    assert [url for url in asked if not url.startswith("data:")] == [report.as_uri()]
    assert_usable(page)


def test_a_researcher_uploads_inspects_publishes_and_deletes_a_set(new_page, server):
    page = Account(server.settings).sign_in(new_page(reduced_motion="reduce"), server.url)

    def upload(name, content):
        page.get_by_label("Zip file").set_input_files(
            {"name": name, "mimeType": "application/zip", "buffer": content}
        )
        page.get_by_role("button", name="Upload and review").click()

    page.goto(f"{server.url}/research/sets")
    upload("Ward 3.zip", b"not a zip")
    expect(page.get_by_label("Zip file")).to_have_accessible_description(re.compile("not a zip file.* Up to"))
    upload("Ward 3.zip", zipped({"a.bvh": "", "b.bvh": ""}))
    page.get_by_role("button", name="Build the set").click(timeout=PATIENT_MS)
    expect(page.get_by_label("Why the build failed")).to_contain_text(
        "b.bvh: The file is empty.", timeout=PATIENT_MS
    )
    page.goto(f"{server.url}/research/sets")
    assert_usable(page)
    page.get_by_role("button", name="Delete the upload").click()
    expect(page.locator("#uploads")).to_be_hidden()

    upload("Ward 3.zip", zipped(lab_files(12) | {"extra.csv": recording(12)}))
    page.wait_for_url("**/review", timeout=PATIENT_MS)
    score = page.get_by_role("group", name="score")
    score.get_by_label("Missing codes").fill("0; 11")
    page.keyboard.press("Enter")
    expect(score).to_contain_text("1 to 10; known in 10 of 12 rows")
    expect(score.get_by_label("Missing codes")).to_be_focused()
    assert_usable(page)
    page.get_by_label("The person of extra.csv").fill("newcomer")
    page.get_by_role("button", name="Build the set").click()
    page.wait_for_url("**/report", timeout=PATIENT_MS)
    expect(page.get_by_role("heading", level=1)).to_have_text("Ward 3")
    drawn(page)
    expect(page.locator(".tiles")).to_contain_text("13 of 13")

    page.get_by_role("link", name="Back to the set").click()
    expect(page.locator("#verdict")).to_contain_text("anxious or calm, known for 12 walkers")
    expect(page.locator("#viewer .high")).to_have_text("calm")
    expect(page.locator("tbody tr", has_text="Kinematic")).to_contain_text("%")
    page.get_by_label("Kinematic").check()
    page.locator("select[name=attribute]").select_option("score")
    expect(page.locator("#viewer .high")).to_have_text(re.compile(r"^\d"))
    page.locator("select[name=method]").select_option("paper")
    components = page.get_by_label("Eigenwalkers", exact=True)
    components.fill("0")
    components.blur()
    expect(components).to_have_accessible_description(re.compile("^“Eigenwalkers” "))
    page.locator("select[name=method]").select_option("bayes")
    expect(page.locator(".problem")).to_have_count(0)
    page.get_by_text("Publish…").click()
    expect(page.get_by_role("checkbox", name="score")).not_to_be_checked()
    assert_usable(page)
    page.get_by_label("have agreed").check()
    page.get_by_role("button", name="Publish the set").click()
    expect(page.get_by_text("Anyone can see these walkers")).to_be_visible()

    page.get_by_role("link", name="Delete the set").click()
    assert_usable(page)
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Walker sets")
    expect(page.get_by_text("Ward 3")).to_have_count(0)
