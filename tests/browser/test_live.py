"""The website's live pages, used well and used badly."""

import json

import pytest
from lab import expect
from website import Reader, cell_with, host, run, until_alive, write

SHIFT = """%%task addition.shift_right_sticky
def shift_right_sticky(digits, places):
    return digits >> places | (digits % (1 << places) > 0)"""
ENDLESS = SHIFT.replace("    return", "    while digits >= 0:\n        digits += 1\n    return")
PLACES = """[...document.querySelectorAll("article :is(h2, .cell)")]
    .map((each) => Math.round(each.getBoundingClientRect().top + scrollY))"""


def card(page, title):
    return page.locator(".fp-card", has_text=title)


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def hold_python(reader):
    """Keep Python from arriving. Returns the requests, which `continue_` or `abort` ends."""
    held = []
    reader.context.route("**/interpreter-*", lambda route: held.append(route), times=1)
    return held


def test_a_page_reads_in_full_without_scripts(browser, site):
    reader = Reader(browser, site, java_script_enabled=False)
    article = reader.open("notebooks/06-addition", wait=False).locator("article")
    for words in "Add in decimal, step by step", "Explorer: ", "import fpcore as fp", "Normalize.":
        expect(article).to_contain_text(words, use_inner_text=True)
    expect(article.locator("button:visible")).to_have_count(0)
    reader.close()


def test_a_reader_who_is_quicker_than_python_loses_nothing_and_nothing_moves(reader):
    hold_python(reader)
    page = reader.open("notebooks/06-addition", wait=False)
    question = card(page, "Add in decimal")
    question.locator("input").first.fill("0.01246")
    expect(question).to_contain_text("Kept in this browser")
    press(question, "Hint")
    expect(question).to_contain_text("Not saved yet")
    page.close()  # as a phone does, without asking
    reader.context.unroute_all()

    held = hold_python(reader)
    page = reader.open("notebooks/06-addition", wait=False)
    question = card(page, "Add in decimal")
    expect(question.locator("input").first).to_have_value("0.01246")
    expect(page.locator(".live-status")).to_contain_text("Starting Python")
    places = page.evaluate(PLACES)
    held[0].abort()
    press(page.locator(".live-status"), "Try again")
    until_alive(page)
    expect(question).to_contain_text("Saved in this browser.")
    expect(question.locator("input").first).to_have_value("0.01246")
    assert page.evaluate(PLACES) == places
    assert [key for key in page.evaluate("Object.keys(localStorage)") if "/typing/" in key] == []


def test_only_what_is_used_is_fetched_and_only_once(browser, site_folder):
    sent = []
    with host(site_folder, sent) as site:
        reader = Reader(browser, site)
        page = reader.open("exercises/06-addition")
        assert sum(path.stat().st_size for path in sent if path.suffix == ".bin") < 7.2e6
        sent.clear()
        page.goto(f"{site}notebooks/13-summation.html")
        expect(run(cell_with(page, "def pairwise"))).to_contain_text("pairwise: 44")
        assert [path.name for path in sent if path.suffix == ".bin"] == []
        # While NumPy cannot be had, the rest of the page goes on working.
        reader.context.set_offline(True)
        press(cell := cell_with(page, "accumulator=fp.binary32"), "Run")
        expect(page.locator(".live-status")).to_contain_text("Check your connection")
        page.locator(".fp-card input[type=text]").first.fill("1")
        expect(page.get_by_text("Saved in this browser.")).to_have_count(1)
        reader.context.set_offline(False)
        expect(cell).not_to_have_attribute("aria-busy", "true")
        expect(cell.locator(".cell-outputs .printed")).to_contain_text("3072")
        assert [path.name[:5] for path in sent if path.suffix == ".bin"] == ["numpy"]
        reader.close()


def test_an_explorer_paints_nothing_until_python_has_answered(reader):
    page = reader.open("notebooks/06-addition")
    changed = page.locator("[data-pad]").first.evaluate("""(pad) => {
        const watcher = new MutationObserver(() => {});
        watcher.observe(document, { subtree: true, childList: true, attributes: true });
        pad.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", bubbles: true }));
        return watcher.takeRecords().map((change) => change.attributeName);
    }""")
    assert changed == ["data-waiting"]


def test_a_changed_cell(reader):
    page = reader.open("notebooks/13-summation")
    cell, later = cell_with(page, "eight = ["), cell_with(page, "def pairwise")
    picture = page.locator(".cell", has_text="sum_tree(in_a_loop").locator("img")
    before = picture.get_attribute("alt")
    mine = "eight = [fp.toy8(1)] * 8\nprint('<b>', len(eight))"
    expect(run(cell, mine)).to_have_text("<b> 8")
    expect(picture).not_to_have_attribute("alt", before)
    expect(later).to_contain_text("It uses a cell that has changed")
    expect(run(later)).to_have_text("pairwise: 8")
    expect(run(later, "x = 0\n1 / x")).to_contain_text("Line 2:  1 / x\nZeroDivisionError")
    expect(run(later, "%timeit 1")).to_contain_text("plain Python")
    expect(run(later, "print('é'); 'é';  # hidden")).to_have_text("é")

    page.reload()
    expect(cell).to_contain_text("Changed, and not yet run")
    press(cell, "Reset")
    expect(cell.locator(".cell-source")).to_contain_text("(5, 6, 6, 5")
    press(cell, "Bring mine back")
    expect(cell.locator(".cell-outputs")).to_have_text("<b> 8")


def test_what_the_editor_says_to_a_screen_reader_is_not_seen(reader):
    cell = reader.open("notebooks/13-summation").locator(".cell:has(> .cell-source)").last
    write(cell, "1")
    cell.page.keyboard.press("Shift+Home")
    cell.page.keyboard.press("Backspace")
    said = cell.get_by_text("Selection deleted")
    said.wait_for(state="attached")
    assert not said.evaluate("""(words) => {
        scrollBy(0, words.getBoundingClientRect().top - 200);
        const { left, top } = words.getBoundingClientRect();
        return document.elementsFromPoint(left + 2, top + 2).includes(words);
    }""")


def test_a_plot_says_that_it_is_still(reader):
    cell = cell_with(reader.open("notebooks/06-addition"), "Plot(")
    cell.locator("summary").click()
    outputs = run(cell, "from fpcore.views.plot import Plot\n\nPlot('mine')")
    expect(outputs).to_contain_text("still picture")
    expect(outputs.locator("img")).to_be_visible()


def test_stopping_an_endless_cell_loses_nothing(reader):
    page = reader.open("notebooks/06-addition")
    explorer, question = page.locator(".fp-explorer"), card(page, "Add in decimal")
    explorer.get_by_label("a", exact=True).fill("7")
    expect(explorer).to_contain_text("7 + 1.5")
    cell = cell_with(page, "import fpcore")
    write(cell, "import itertools\nsum(itertools.count())")
    press(cell, "Run")
    question.locator("input").first.fill("42")
    press(page.locator(".live-status"), "Stop")
    expect(cell).to_contain_text("It was stopped. Your code is kept.")
    expect(question).to_contain_text("Saved in this browser.")
    explorer.get_by_label("b", exact=True).fill("2")
    expect(explorer).to_contain_text("7 + 2")
    expect(run(cell_with(page, "fp.explain"))).to_contain_text("Align.")
    page.reload()
    expect(cell).to_contain_text("itertools.count()")
    expect(question.locator("input").first).to_have_value("42")


def test_work_is_kept_across_tabs_and_visits(reader):
    one, two = (reader.open("exercises/06-addition") for _ in range(2))
    task = cell_with(one, "%%task addition.shift")
    expect(run(task, ENDLESS)).to_contain_text("It ran out of time")
    expect(run(task, SHIFT)).to_contain_text("Every case passes")
    press(card(two, "Add in decimal"), "New numbers")
    card(two, "Add in decimal").locator("input").first.fill("1.5")
    expect(two.locator("article")).to_contain_text("Score: 1 of 12")
    expect(two.locator(".cell-task").first).to_contain_text("digits % (1 << places)")
    expect(card(one, "Add in decimal").locator("input").first).to_have_value("1.5")
    prompt = card(two, "Add in decimal").locator("p").first.text_content()
    two.close()

    one.reload()
    expect(card(one, "Add in decimal").locator("p").first).to_have_text(prompt)
    task.scroll_into_view_if_needed()
    expect(task).to_contain_text("Every case passes")
    one.goto(reader.site)
    row = one.locator(".cell tr", has_text="6. Addition")
    expect(row).to_contain_text("1 of 2")
    row.get_by_role("link").click()
    one.wait_for_url("**/exercises/06-addition.html")


def test_answers_from_a_later_release_are_set_aside_whole(reader):
    page = reader.open("docs/api", wait=False)
    later = json.dumps({"version": 99, "page": "06-addition.chapter", "entries": {}})
    page.evaluate("text => localStorage['fpcore/answers/06-addition.chapter'] = text", later)
    page = reader.open("notebooks/06-addition")
    expect(page.locator("article")).to_contain_text("could not be read: they are of version 99")
    card(page, "Add in decimal").locator("input").first.fill("1")
    expect(card(page, "Add in decimal")).to_contain_text("Saved in this browser.")
    assert later in page.evaluate("Object.values(localStorage)")


@pytest.mark.parametrize("is_from_the_start", [True, False])
def test_a_browser_that_will_not_store_says_so(reader, is_from_the_start):
    refuse = "Storage.prototype.setItem = () => { throw new DOMException('full') }; 0"
    if is_from_the_start:
        reader.context.add_init_script(refuse)
    page = reader.open("exercises/06-addition")
    expect(page.get_by_role("alert")).to_have_count(int(is_from_the_start))
    page.evaluate(refuse)
    card(page, "Add in decimal").locator("input").first.fill("1")
    expect(card(page, "Add in decimal")).to_contain_text("Not saved: this browser")
    expect(page.get_by_role("alert")).to_contain_text("will not store your work")


def test_python_reaches_neither_the_network_nor_the_storage(browser, site_folder):
    sent = []
    with host(site_folder, sent) as site:
        reader = Reader(browser, site)
        cell = cell_with(reader.open("notebooks/00-start-here"), "0.1 + 0.2")
        request = (
            f"r = js.XMLHttpRequest.new(); r.open('GET', '{site}search.html', False); r.send()"
        )
        expect(run(cell, f"import js\n{request}")).to_contain_text("NetworkError")
        expect(run(cell, "import js\njs.indexedDB.open('x')")).to_contain_text("SecurityError")
        assert "search.html" not in [path.name for path in sent]
        reader.close()


def test_the_shaders_run_on_the_readers_gpu(reader):
    explorer = reader.open("notebooks/10-denormals").locator(".fp-explorer", has_text="GPU")
    explorer.scroll_into_view_if_needed()
    expect(explorer).to_contain_text("Read from your GPU's pixels")


def test_a_mock_paper_is_sat_and_marked(reader):
    paper = reader.open("notebooks/for-an-exam").locator(".fp-deck")
    paper.locator("input[type=text]").first.fill("1")
    press(paper, "Hand in")
    paper.get_by_role("button", name="Yes, mark it").press("Enter")
    expect(paper.get_by_text("Paper 1: you scored")).to_be_in_viewport()
    paper.page.reload()
    expect(paper.locator(".fp-card")).to_have_count(0)
    press(paper, "Start a new paper")
    expect(paper).to_contain_text("Paper 2")
