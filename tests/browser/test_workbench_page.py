"""The workbench on the website: its address, its bits under a finger, and a stranger's function."""

from urllib.parse import quote

from axe import serious_violations
from playwright.sync_api import expect
from website import Reader, until_alive

BOX = "A number, a pattern or a formula"


def middle_of_bit(page, place):
    box = page.locator(f'[data-action="flip:{place}"]').bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def test_the_address_and_the_workbench_follow_each_other(reader):
    reader.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page, address = reader.context.new_page(), f"{reader.site}workbench.html"
    page.goto(f"{address}#format=binary16&input=0.1")
    box, value = page.get_by_label(BOX), page.locator(".fp-headline b")
    expect(value).to_have_text("0.0999755859375")
    entries = page.evaluate("history.length")
    box.fill("")
    box.press_sequentially("1 + 1/2")
    expect(page).to_have_url(f"{address}#format=binary16&input=1%20+%201/2")
    assert page.evaluate("history.length") == entries
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == page.url

    page.goto(f"{address}#input=exp(0)%20%3Cimg%20src=x%3E")
    expect(box).to_have_value("exp(0) <img src=x>")
    expect(page.locator(".fp-workbench img")).to_have_count(0)
    page.go_back()
    expect(value).to_have_text("1.5")

    page.locator('[data-action="flip:15"]').focus()
    for key in "Space", "ArrowRight", "ArrowRight", "Enter":
        page.keyboard.press(key)
    expect(page).to_have_url(f"{address}#format=binary16&input=-0.005859375")
    page.reload()
    expect(value).to_have_text("-0.005859375")
    page.get_by_label("exponent", exact=True).press("ArrowUp")
    expect(box).to_have_value("-0.01171875")
    assert serious_violations(page, ".cell") == []


def test_a_redraw_keeps_the_bits_that_did_not_change(reader):
    page = reader.open("workbench")
    bits = page.locator(".fp-bits button")
    bits.evaluate_all("(all) => all.forEach((bit) => (bit.isOld = true))")
    bits.nth(20).click()
    expect(page.get_by_label(BOX)).not_to_have_value("0.1")
    states = bits.evaluate_all("(all) => all.map((bit) => [bit.isOld ?? false, bit.tabIndex])")
    assert states == [[place != 20, -1 if place else 0] for place in range(32)]


def test_the_front_page_by_touch(browser, site):
    size = {"width": 390, "height": 844}
    reader = Reader(browser, site, viewport=size, has_touch=True, color_scheme="dark")
    page = reader.open("index")
    page.get_by_role("button", name="0.1 + 0.2").tap()
    expect(page.locator(".fp-headline")).to_contain_text("0.30000000000000004")
    page.locator(".fp-bits").scroll_into_view_if_needed()
    start, end = middle_of_bit(page, 63), middle_of_bit(page, 52)
    touch = reader.context.new_cdp_session(page)
    for kind, points in ("touchStart", [start]), ("touchMove", [end]), ("touchEnd", []):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.get_by_label(BOX)).to_have_value("0xFFF3333333333334")
    assert middle_of_bit(page, 63) == start
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert serious_violations(page, ".fp-workbench") == []
    onward = page.get_by_role("link", name="Open this in the full workbench")
    link = f"{site}workbench.html#format=binary64&input=0xFFF3333333333334"
    expect(onward).to_have_attribute("href", link)
    reader.close()


def test_a_function_in_a_link_waits_sees_no_stored_work_and_can_be_stopped(reader):
    source = """
import os
print("stored:", [name for _, _, names in os.walk("/book") for name in names])
def third(x):
    return x / 3
def forever():
    while True:
        pass
"""
    page = reader.open("exercises/06-addition")
    page.locator(".fp-card input[type=text]").first.fill("1")
    page.wait_for_function("() => Object.keys(localStorage).join().includes('06-addition')")
    page.goto(f"{reader.site}workbench.html#function={quote(source)}&call=third(forever())")
    until_alive(page)
    code, call = page.get_by_label("Your Python"), page.get_by_label("The call to audit")
    expect(code).to_have_value(source)  # so it has not run
    page.get_by_role("button", name="Run").click()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("It was stopped.")).to_be_visible()
    call.fill("third(1.0)")
    call.press("Enter")
    expect(page.get_by_text("stored: []")).to_be_visible()
    expect(code).to_have_value(source)
