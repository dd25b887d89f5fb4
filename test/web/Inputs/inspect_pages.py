"""Inspects the pages that page.test has built in the current folder, by mouse and by keyboard."""

import shutil
from pathlib import Path

from browser import Browser
from pages import Page, expect
from selenium.webdriver import Keys


def play_tictactoe(page):
    page.click("place(0, 0)", "place(0, 0)")
    expect(page.status(), "refused: that square is taken (tictactoe.rel:21)")
    page.find("//*[@class='board']/*[4]").click()
    page.click("place(0, 1)")
    page.press(Keys.TAB * 3, Keys.ENTER)
    expect(page.board(), "xx.oo....")
    page.click("place(0, 2)")
    expect((page.value("winner"), page.has_ended()), ("x", True))
    expect(page.find("//button[.='place(2, 2)']").get_attribute("title"), "refused: the game has ended")

    page.click("Undo")
    expect((page.board(), page.has_ended()), ("xx.oo....", False))
    page.click("Save")
    save = page.browser.downloads / "tictactoe.json"
    page.wait(save.exists)
    shutil.copy(save, ".")
    page.click("New game")
    expect(page.board(), ".........")
    page.load(Path("doomed.rel"))
    page.wait(lambda: page.status().startswith("error:"))
    page.load(save)
    page.wait(lambda: page.board() == "xx.oo....")
    page.press("uu")
    expect(page.board(), "xx.oo....")
    page.press("u")
    expect(page.board(), "xx.o.....")

    console = page.find("//input[@aria-label='Console']")
    console.send_keys(":snapshot\n", "place(2, 2)\n")
    page.click("Undo", "Undo")
    console.send_keys(":restore\n")
    expect(page.board(), "xx.o.....")
    console.send_keys(":help\n")
    assert ":restore  " in page.section("Log") and ":save" not in page.section("Log")


def play_odd(page):
    expect(page.driver.title, "<i>&odd")
    expect(page.status(), "</script><!-- <b>hello</b>")
    assert '</script><script>document.title = "taken"</script>' in page.section("Moves")
    page.press(Keys.ARROW_UP)
    expect(page.status(), "refused: </script><img src=nowhere> (<i>&odd.rel:12)")
    page.press(Keys.ARROW_RIGHT)
    expect((page.status(), page.value("ticks")), ("event Stepped(right)", "1"))
    page.find("//label[.='tick after each move']").click()
    page.press(Keys.ARROW_RIGHT)
    expect(page.value("ticks"), "1")
    assert "event Stepped(right)" in page.section("Log")
    expect(page.section("Walker").split()[-5:], ["#1", "2", "0", "up", "2"])

    page.submit("carry", weights="[1.5, 2.25]", twice="true")
    expect(page.status(), "ok 10.0")
    assert "The invariant light is broken." in page.section("Values")
    page.submit("carry", weights="[1")
    assert page.status().startswith("error:")
    page.submit("wager", amount="1")
    page.press("t")
    expect(page.value("ticks"), "2")
    page.click("Play")
    page.wait(page.has_ended)
    expect(page.value("ticks"), "5")
    page.click("Undo")
    expect(page.value("ticks"), "2")


def play_army(page):
    page.submit("recruit", **{"pos.x": "1.5", "stats.attack": "4"})
    expect(page.section("Unit").split()[3:8], ["pos.x", "pos.y", "stats.attack", "stats.reach", "stats.arm"])
    expect(page.section("Unit").split()[9:15], ["#1", "1.5", "0.0", "4", "0.5", "bow"])
    assert "Unit" in page.section("Map")
    page.submit("train", **{"by.reach": "2", "by.arm": "pike"})
    expect(page.status(), "ok Stats(attack: 5, reach: 2.5, arm: bow)")
    page.submit("form")
    assert page.status().endswith("Stats(attack: 1, reach: 0.5, arm: bow))"), page.status()


def play_orders(page):
    page.submit("give", more="[rest]", pay="2")
    assert "#1 [go(x: 3), rest] 2e500" in page.section("Unit"), page.section("Unit")


def play_swarm(page):
    page.submit("populate", n="100000")
    assert page.section("Creature").startswith("Creature 100,000")
    assert page.driver.execute_script("return document.querySelectorAll('*').length") < 1000
    page.click("Next")
    assert "#16 " in page.section("Creature")
    picture = "return document.querySelector('canvas').toDataURL()"
    before = page.driver.execute_script(picture)
    checksum = page.value("checksum")
    page.click("Play")
    page.wait(lambda: page.driver.execute_script(picture) != before)
    page.click("Pause", "Undo")
    expect(page.value("checksum"), checksum)


with Browser() as chromium:
    play_tictactoe(Page(chromium, "tictactoe", width=390, inspect=True))
    play_odd(Page(chromium, "odd", width=390, inspect=True))
    play_army(Page(chromium, "army", inspect=True))
    play_orders(Page(chromium, "orders", inspect=True))
    play_swarm(Page(chromium, "swarm", inspect=True))
    expect(Page(chromium, "doomed").section("doomed cannot start"), "doomed cannot start\nno room (doomed.rel:1)")
