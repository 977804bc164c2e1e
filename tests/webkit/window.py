"""A page object for WebKit, which finds controls by their labels."""

import re
import time

from selenium.common.exceptions import JavascriptException, StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

from support.phone import IDLE, PHOTOS

HOST = "[::ffff:127.0.0.1]"
"""Loopback, in a form that WebKit does not treat as a secure context. WebKit cannot map a name to it."""
DELIBERATE_TAP_SECONDS = 0.52
"""The page may ignore a quicker tap on the same spot as accidental."""

CONTROLS = "button, a, label, summary"

FIND_BY_LABEL = """
const [selector, words, idle] = arguments;
const isSliding = (each) => each.playState === "running" && each.effect.target.matches("dialog");
if (!document.querySelector(idle) || document.getAnimations().some(isSliding)) return null;
const top = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
const nameIn = (each) => (each.matches(".player") ? each.querySelector("bdi") : (each.labels?.[0] ?? each));
const labelOf = (each) =>
  each.getAttribute("aria-label") ?? each.control?.getAttribute("aria-label") ?? nameIn(each).innerText;
const begins = (label) => !words || (label.startsWith(words) && !/\\w/.test(label.charAt(words.length)));
const isUsable = (each) => each.getClientRects().length && !each.disabled && !each.closest("[inert]");
return [...top.querySelectorAll(selector)].find((each) => isUsable(each) && begins(labelOf(each).trim()));
"""
SCROLL_AND_MEASURE = """
arguments[0].scrollIntoView({ block: "center", behavior: "instant" });
const { left, top, right, bottom } = arguments[0].getBoundingClientRect();
return [left, top, right, bottom];
"""


class WebKitPage:
    def __init__(self, driver, server):
        self.driver, self.server, self.recent_taps = driver, server, []

    def wait_until(self, condition, what):
        redrawn = (JavascriptException, StaleElementReferenceException)
        return WebDriverWait(self.driver, 60, 0.03, redrawn).until(
            lambda _: condition(), f"waiting for {what}"
        )

    def wait_until_ready(self):
        script = "return Boolean(document.querySelector(arguments[0]))"
        self.wait_until(lambda: self.driver.execute_script(script, IDLE), "the page to be ready")
        return self

    def go(self, path):
        self.driver.get(f"http://{HOST}:{self.server.port}{path}")
        return self.wait_until_ready()

    def reload(self):
        self.driver.refresh()
        return self.wait_until_ready()

    def leave(self):
        self.driver.execute_script("localStorage.clear(); sessionStorage.clear()")
        self.driver.get("about:blank")

    @property
    def match_id(self):
        return re.search(r"(?:/matches/|match=)(\w+)", self.driver.current_url)[1]

    @property
    def state(self):
        return self.server.state(self.match_id)

    def find(self, words, selector=CONTROLS):
        """Returns the first element on the top sheet, or else the page, whose label starts with the words."""
        return self.wait_until(
            lambda: self.driver.execute_script(FIND_BY_LABEL, selector, words, IDLE), f"“{words}”"
        )

    def press(self, find, times=1):
        def attempt():
            element = find()
            left, top, right, bottom = box = self.driver.execute_script(SCROLL_AND_MEASURE, element)
            x, y = (left + right) / 2, (top + bottom) / 2
            for until, (left, top, right, bottom) in self.recent_taps:
                if time.monotonic() < until and left <= x <= right and top <= y <= bottom:
                    return False
            clicks = ActionChains(self.driver, duration=0).move_to_element(element).click()
            for _ in range(times - 1):
                clicks.pause(0.05).click()
            clicks.perform()
            self.recent_taps.append((time.monotonic() + DELIBERATE_TAP_SECONDS, box))
            return True

        self.wait_until(attempt, "a tap")
        return self.wait_until_ready()

    def tap(self, words, times=1, within=""):
        return self.press(lambda: self.find(words, f"{within} :is({CONTROLS})"), times)

    def pick(self, cards):
        for card in cards.split():
            selector = f':is(.deck, .offered) [data-card="{card}"]'
            self.press(lambda selector=selector: self.find("", selector))
        return self

    def type(self, label, text):
        field = self.find(label, "input")
        field.clear()
        field.send_keys(text)
        return self

    def upload_photo(self, name):
        self.find("Choose photo", "input[type=file]").send_keys(str(PHOTOS / name))
        return self

    def chosen_cards(self):
        cards = self.driver.find_elements("css selector", ".chosen [data-card]")
        return [card.get_dom_attribute("data-card") for card in cards]

    def sees(self, words):
        self.wait_until(
            lambda: words.lower() in self.driver.execute_script("return document.body.innerText").lower(),
            f"“{words}”",
        )
        return self
