"""Plays the pages that player.test has built in the current folder, as a player would."""

from browser import Browser
from pages import Page, expect
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select

PHONE = 390


def square(page, name):
    return page.find(f"//button[contains(@class, 'square') and starts-with(@aria-label, '{name}')]")


def lit(page):
    return sorted(each.get_attribute("aria-label")[:2] for each in page.driver.find_elements(By.CSS_SELECTOR, ".lit"))


def option(page, title):
    return page.find(f"//button[contains(@class, 'option') and contains(b, '{title}')]")


def tab_to(page, label):
    for _ in range(100):
        page.press(Keys.TAB)
        focused = page.driver.switch_to.active_element
        if focused.tag_name == "button" and label in (focused.get_attribute("aria-label") or focused.text):
            return page.press(Keys.ENTER)
    raise AssertionError(f"the keyboard does not reach {label}")


def seat(page, player, kind):
    Select(page.find(f"//select[@aria-label='Who plays {player}']")).select_by_value(kind)


def outcome(page):
    banner = page.driver.find_element(By.ID, "outcome")
    return banner.text, banner.get_attribute("class")


def is_on_screen(page, selector):
    script = "const box = document.querySelector(arguments[0]).getBoundingClientRect(); return [box.top, box.bottom]"
    top, bottom = page.driver.execute_script(script, selector)
    return top >= 0 and bottom <= 801


def play_chess(page):
    assert square(page, "a1").location["y"] > square(page, "a8").location["y"]
    square(page, "g1, White knight").click()
    expect(lit(page), ["f3", "h3"])
    assert is_on_screen(page, ".squares") and is_on_screen(page, ".prompt")
    page.press(Keys.ESCAPE)
    tab_to(page, "e2")
    tab_to(page, "e4")
    page.wait(lambda: "Black: Move" in page.browser.text())
    assert "White: Move e2, e4" in page.section("So far")
    page.driver.refresh()
    page.wait(lambda: "where you left it" in page.browser.text())
    square(page, "e4, White pawn")

    page.click("New game")
    square(page, "e2").click()
    square(page, "e4").click()
    page.wait(lambda: "Black: Move" in page.browser.text())
    page.press("u")
    square(page, "e2, White pawn")
    seat(page, "Black", "person")
    for name in "f2 f3 e7 e5 g2 g4 d8 h4".split():
        square(page, name).click()
    expect(outcome(page), ("Black wins", "good"))
    seat(page, "Black", "bot")
    expect(outcome(page), ("Black wins", "bad"))


def play_duel(page):
    def document():
        return page.driver.execute_script("return document.querySelector('main').outerHTML").lower()

    # With seed 0, only south holds a scholar, and only north a giant. Dragons are in the decks alone.
    assert "Bring your rival's life to 0" in page.driver.execute_script("return document.body.textContent")
    assert "When it arrives, it deals 1 to a target." in page.section("Hand") and "cost 2" in page.section("Hand")
    assert "giant" in document() and "scholar" not in document() and "dragon" not in document()
    seat(page, "South", "person")
    ActionChains(page.driver).double_click(option(page, "Squire")).perform()
    assert "Squire" in page.section("Minion") and "End turn" not in page.section("So far")
    tab_to(page, "End turn")
    assert "giant" not in document() and "scholar" not in document()
    page.click("I am South")
    assert "scholar" in document() and "archer" in document()
    seat(page, "North", "random")
    while outcome(page)[0] == "":
        page.wait(lambda: outcome(page)[0] or page.driver.find_elements(By.CSS_SELECTOR, ".option"))
        for each in page.driver.find_elements(By.CSS_SELECTOR, ".option")[-1:]:
            each.send_keys(Keys.ENTER)
    expect(outcome(page), ("North wins", "bad"))


def play_skirmish(page):
    option(page, "Red").click()
    assert "price 60" in option(page, "Rider").text
    option(page, "Rider").click()
    assert "Red 60" in page.section("Values") and "R rider" in page.section("Map")
    speed = page.find("//select[@aria-label='Ticks a second']")
    speed.send_keys("600")
    page.press("p")
    page.wait(lambda: outcome(page)[0])
    expect(outcome(page)[0], "Red wins")
    assert "Captured" in page.section("So far")
    page.click("Play")
    assert "the game has ended" in page.status()
    page.find("//input[@inputmode='numeric']").send_keys("1\n")
    page.press("t ")
    expect(page.value("Clock"), "1")


def play_crates(page):
    for thing in "Wall", "Water", "Goal", "Crates", "You":
        assert thing in page.section("Board"), thing
    expect(len({square(page, name).text for name in ["a1", "d3", "e2", "c2", "b3"]}), 5)
    page.press(Keys.ARROW_LEFT)
    expect(page.status(), "you cannot go there")
    option(page, "Up").click()
    page.press(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT)
    expect((square(page, "e2").get_attribute("title"), outcome(page)), ("e2, Goal, Crates", ("You win", "good")))


def play_lamps(page):
    assert "<b>Be quick</b>" in page.browser.text()
    ActionChains(page.driver).double_click(square(page, "c3")).perform()
    expect(page.value("Presses"), "1")
    tab_to(page, "c3")
    square(page, "b1").click()
    expect(outcome(page), ("You lose", "bad"))
    page.click("New game")
    square(page, "a1").click()
    expect(outcome(page), ("You win", "good"))
    page.click("Save")
    assert page.status().startswith("saved lamps.json")


def play_kuhn(page):
    assert "North, choose one" in page.browser.text() and "Fold" not in page.browser.text()
    expect(page.section("Hand").split("\n")[-2:], ["South: 1", "?"])
    option(page, "Bet").click()
    page.wait(lambda: outcome(page)[0].endswith("wins"))


def play_swarm(page):
    page.submit("populate", n="100000")
    checksum = page.value("Checksum")
    page.press(Keys.TAB)
    page.click("Play")
    page.wait(lambda: page.value("Checksum") != checksum)
    page.click("Pause")
    assert page.driver.execute_script("return document.querySelectorAll('*').length") < 1000


with Browser() as chromium:
    play_chess(Page(chromium, "chess", width=PHONE))
    play_duel(Page(chromium, "duel", width=PHONE))
    play_skirmish(Page(chromium, "skirmish", width=PHONE))
    play_crates(Page(chromium, "crates", width=PHONE))
    play_lamps(Page(chromium, "lamps"))
    play_kuhn(Page(chromium, "kuhn"))
    play_swarm(Page(chromium, "swarm"))
