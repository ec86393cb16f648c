"""The browsers do what the page's tests rely on."""

import pytest

from tests.web.browser import LAPTOP, SIDEWAYS, UPRIGHT

HTML = """<!doctype html><html lang="en"><title>A test</title>
<button onclick="this.textContent = 'Pressed'">Press</button><button id="nameless"></button>"""


@pytest.mark.parametrize("dark", [False, True])
def test_sizes_colours_hiding_and_checks_are_real(page, dark, tmp_path):
    # In WebKit a data: address inherits the content policy of the last page, which bans `onclick`.
    (path := tmp_path / "test.html").write_text(HTML)
    page.visit(path.as_uri())
    assert page.js("return matchMedia('(prefers-color-scheme: dark)').matches") == dark
    for width, height in (LAPTOP, SIDEWAYS, UPRIGHT):
        page.resize((width, height))
        query = f"(width: {width}px) and (height: {height}px)"
        assert page.js("return matchMedia(arguments[0]).matches", query)
    page.js("window.changes = 0; document.onvisibilitychange = () => changes++")
    with page.hidden():
        page.until("changes === 1")
    page.until("changes === 2")
    page.press("Press")
    page.shows("button", "Pressed")
    assert [found[:2] for found in page.serious_violations()] == [("button-name", ["#nameless"])]
    first = page.new_tab(path.as_uri())
    assert page.texts("button") == ["Press", ""]
    page.switch_to(first)
    assert not page.js("return document.hidden")
