"""One reader's path through the website in Firefox and in WebKit."""

import io
import os
import re
import shutil
import subprocess

import pytest
from lab import PATIENCE
from PIL import Image
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service as WebKitService


def program(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    reason = f"{names[0]} is not on PATH"
    return (pytest.fail if os.environ.get("FPCORE_REQUIRE_ALL_BROWSERS") else pytest.skip)(reason)


def firefox(_request):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(request):
    driver = program("WebKitWebDriver")
    screen = subprocess.Popen([program("Xvfb"), "-displayfd", "1"], stdout=subprocess.PIPE)
    request.addfinalizer(screen.terminate)
    variables = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}"}
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), WebKitService(driver, env=variables))


class Visit:
    def __init__(self, driver, site):
        self.driver, self.site = driver, site

    def open(self, name):
        self.driver.get(f"{self.site}{name}.html")
        self.until(lambda: self.driver.find_elements("css selector", "html.is-alive"))

    def until(self, condition):
        return WebDriverWait(self.driver, PATIENCE / 1000, 0.1).until(lambda _: condition())

    def find(self, selector, text="", within=None):
        """Wait for the first match with this text, and bring it into view."""
        script = """const [selector, text, within] = arguments;
            const all = [...(within ?? document).querySelectorAll(selector)];
            const found = all.find((each) => each.textContent.includes(text));
            found?.scrollIntoView({ block: "center" });
            return found;"""
        return self.until(lambda: self.driver.execute_script(script, selector, text, within))

    def run(self, cell, code):
        self.find(".cell-source", within=cell).click()
        self.find(".cm-content", within=cell)
        keyboard = webdriver.ActionChains(self.driver, duration=0)
        keyboard.key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL)
        keyboard.send_keys(code.replace("\n", Keys.ENTER)).perform()
        self.find("button", within=cell).click()

    def shades(self, selector):
        """The commonest grey in a picture, which is its paper, and the furthest from that."""
        box = "return arguments[0].getBoundingClientRect().toJSON()"
        box = self.driver.execute_script(box, self.find(selector))
        window = Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("L")
        picture = window.crop(
            [box["left"] + 2, box["top"] + 2, box["right"] - 2, box["bottom"] - 2]
        )
        _, paper = max(picture.getcolors())
        return paper, max(picture.getextrema(), key=lambda grey: abs(grey - paper))


@pytest.fixture(params=[firefox, webkit])
def visit(request, site):
    driver = request.param(request)
    driver.set_window_size(1100, 900)
    yield Visit(driver, site)
    driver.quit()


def test_a_readers_path(visit):
    find = visit.find
    visit.open("notebooks/06-addition")
    above, below = find("mfrac").find_elements("xpath", "*")
    assert above.rect["y"] < below.rect["y"]

    explorer = find(".fp-explorer")
    find("input[type=text]", within=explorer).send_keys(Keys.END, Keys.BACKSPACE * 4, "7")
    find("p", "is exactly 8.5", explorer)
    cell = find(".cell", "fp.toy8(10) + 1.5")
    visit.run(cell, "import numpy\nfp.toy8(numpy.float32(42))")
    find(".cell-outputs", "toy8('40')", cell)

    pictures = ".cell img", ".fp-plot img", ".fp-explorer svg"
    for picture in pictures:
        paper, ink = visit.shades(picture)
        assert paper > 200 > 60 > ink, picture
    find("[aria-label=Theme]").click()
    find("label", "Dark").click()
    for picture in pictures:
        # A browser shows an image's old copy until it has decoded the new one.
        visit.until(lambda picture=picture: visit.shades(picture)[0] < 60)
        assert visit.shades(picture)[1] > 200, picture

    visit.open("exercises/06-addition")
    find(".fp-card input").send_keys("0.01246", Keys.ENTER)
    find(".fp-card", "Not counted as an attempt")
    task = find(".cell-task")
    for body, report in [
        ("return shift_right_sticky(digits, places)", "It called itself without end"),
        ("while True: pass", "It ran out of time|It was stopped after"),  # on a busy machine
        ("return digits >> places | (digits % 2**places > 0)", "Every case passes"),
    ]:
        heading = "%%task addition.shift_right_sticky\ndef shift_right_sticky(digits, places):"
        visit.run(task, f"{heading}\n{body}")
        visit.until(lambda report=report: re.search(report, task.text))

    visit.open("exercises/06-addition")
    find(".cell", "Score: 1 of 12")
    assert find(".fp-card input").get_property("value") == "0.01246"
    visit.open("index")
    find(".cell tr", "1 of 2")
