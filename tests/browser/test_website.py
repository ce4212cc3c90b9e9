"""The website, built once and served from a sub-folder: its search, and its pages on a phone."""

from itertools import pairwise
from urllib.parse import quote

import pytest
from axe import serious_violations
from lab import expect

PHONE = {"width": 390, "height": 800}

WITHOUT_PYTHON = """{
  const { fetch } = window;
  window.fetch = (address, options) =>
    String(address).endsWith(".bin") ? new Promise(() => {}) : fetch(address, options);
}"""

# Each picture, table and block of print: whether some of it is hidden, and whether that is said.
MEASURE = """async () => {
  await document.fonts.ready;
  await new Promise(requestAnimationFrame);
  const hides = (node) =>
    node.scrollWidth > node.clientWidth + 1 && getComputedStyle(node).overflowX !== "visible";
  const smallestLabel = async (image) => {
    const svg = decodeURIComponent(image.currentSrc);
    const sizes = [...svg.matchAll(/font-size="([0-9.]+)"/g)].map((match) => Number(match[1]));
    return sizes.length ? (Math.min(...sizes) * image.width) / image.naturalWidth : null;
  };
  const wide = "article :is(img, svg, table, pre, .formula, .cm-content)";
  const nodes = [...document.querySelectorAll(wide)];
  return Promise.all(nodes.map(async (node) => {
    let frame = node;
    while (frame && !hides(frame)) frame = frame.parentElement;
    return {
      tag: node.localName,
      words: (node.alt ?? node.textContent).slice(0, 60),
      is_cut: frame !== null,
      says_so: frame?.matches("[tabindex='0'], .cm-scroller") &&
        /Scroll/.test(getComputedStyle(frame, "::before").content),
      label: node.src?.startsWith("data:image/svg") ? await smallestLabel(node) : null,
    };
  }));
}"""


@pytest.fixture(scope="module")
def page(browser, site):
    """A phone, on which no script may fail and no request may leave the site.

    Python would change nothing that these tests look at, so it is left waiting for its files.
    """
    page, faults = browser.new_page(viewport=PHONE), []

    def note_if_outside(request):
        if not request.url.startswith((site, "data:", "blob:")):
            faults.append(request.url)

    page.add_init_script(WITHOUT_PYTHON)
    page.on("pageerror", faults.append)
    page.on("request", note_if_outside)
    yield page
    page.close()
    assert faults == []


def search(page, site, query):
    page.goto(f"{site}search.html?q={quote(query)}")
    expect(page.get_by_role("status")).to_contain_text(f"for “{query}”")
    return page.locator("#search-results li")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("0.1 + 0.2", "what-is-wrong.html#i-get-0-30000000000000004"),
        ("0.1+0.2", "what-is-wrong.html#i-get-0-30000000000000004"),
        ("sticky bit", "06-addition.html#the-sticky-bit"),
        ("excess 127", "03-encoding.html#the-bias"),
        ("Vancouver", "05-rounding.html#"),
        ("off by a cent", "what-is-wrong.html#my-total-is-off-by-a-cent"),
        ("NaN loss", "what-is-wrong.html#my-loss-is-nan"),
    ],
)
def test_the_best_section_comes_first(page, site, query, first):
    link = search(page, site, query).first.get_by_role("link")
    assert link.get_attribute("href").startswith(f"notebooks/{first}")


@pytest.mark.parametrize("query", ["754", "65504", "2^53", "Ariane"])
def test_every_result_shows_what_was_asked_for(page, site, query):
    results = search(page, site, query).all_inner_texts()
    assert results
    assert [text for text in results if query not in text.replace(",", "")] == []


@pytest.mark.parametrize("query", ["6550417", "zzqx", "<b>qqzz</b>"])
def test_what_is_not_in_the_book_is_not_found(page, site, query):
    expect(search(page, site, query)).to_have_count(0)


def test_the_keyboard_leads_from_a_search_to_the_section(page, site):
    page.goto(f"{site}search.html")
    page.locator("#search input").press_sequentially("sticky bit\n")
    page.get_by_role("button", name="Show more").press("Enter")
    expect(page.locator("#search-results a").nth(10)).to_be_focused()
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        assert serious_violations(page, "html") == []
    page.locator("#search-results a").first.press("Enter")
    page.wait_for_url("**/06-addition.html#*")
    assert 0 <= page.get_by_role("heading", name="The sticky bit").bounding_box()["y"] < 200


def test_every_page_fits_a_phone_or_says_that_it_scrolls(page, site, site_folder):
    found = []
    for path in sorted({*site_folder.glob("*.html"), *site_folder.glob("*/*.html")}):
        name = path.relative_to(site_folder).as_posix()
        page.goto(site + name)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], name
        found += [{"page": name, **each} for each in page.evaluate(MEASURE)]
    assert [each for each in found if each["is_cut"] and not each["says_so"]] == []
    assert [each for each in found if each["is_cut"] and each["tag"] == "table"] == []
    pictures = [each for each in found if each["label"]]
    assert [each for each in pictures if round(each["label"], 1) < 8] == []
    assert sum(each["is_cut"] for each in pictures) < len(pictures) / 6


def test_a_table_is_fitted_again_when_only_a_cell_is_redrawn(page, site):
    page.goto(f"{site}workbench.html")
    table = page.locator(".fp-workbench table").last
    expect(table).not_to_have_class("stacked")
    wide = f"<td><nobr>{'0' * 200}</nobr></td>"
    table.locator("td").last.evaluate("(cell, html) => (cell.outerHTML = html)", wide)
    expect(table).to_have_class("stacked")


def test_pictures_side_by_side_do_not_overlap(page, site):
    page.goto(f"{site}notebooks/15-unknown-fpu.html")
    boxes = [each.bounding_box() for each in page.locator("[style*=inline-block] img").all()]
    pairs = [(left, right) for left, right in pairwise(boxes) if left["y"] == right["y"]]
    assert pairs
    assert all(left["x"] + left["width"] <= right["x"] for left, right in pairs)


def test_accessibility(page, site):
    for name in ("index", "docs/api", "exercises/06-addition", "notebooks/06-addition"):
        page.goto(f"{site}{name}.html")
        for theme in ("dark", "light"):
            page.emulate_media(color_scheme=theme)
            assert serious_violations(page, "html") == [], (name, theme)
    assert page.locator("math msup").count() > 5
    assert page.locator("article img:not([alt]), article img[alt='']").count() == 0
