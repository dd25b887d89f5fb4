"""A page in the browser, as the tests handle it."""

from pathlib import Path

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait


class Page:
    def __init__(self, browser, name, width=1280, inspect=False):
        browser.open(Path(f"{name}.html"), width=width)
        self.browser = browser
        self.driver = browser.driver
        self.wait(lambda: self.driver.find_elements(By.TAG_NAME, "main"))
        if inspect:
            self.click("Inspect")

    def wait(self, condition):
        WebDriverWait(self.driver, 60, poll_frequency=0.05).until(lambda _: condition())

    def find(self, path):
        found = self.driver.find_element(By.XPATH, path)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
        return found

    def click(self, *labels):
        for label in labels:
            self.find(f"//button[.='{label}']").click()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def submit(self, call, **texts):
        for name, text in texts.items():
            field = self.find(f"//form[@aria-label='{call}']/label[text()='{name}']/*")
            if field.tag_name == "select":
                Select(field).select_by_visible_text(text)
            else:
                field.clear()
                field.send_keys(text)
        self.click(call)

    def load(self, path):
        self.driver.find_element(By.XPATH, "//input[@type='file']").send_keys(str(path.resolve()))

    def value(self, name):
        return self.find(f"//div[dt='{name}']/dd").text

    def section(self, name):
        return self.find(f"//section[@aria-label='{name}']").text

    def status(self):
        return self.find("//*[@role='status']").text

    def board(self):
        return "".join(cell.text or "." for cell in self.driver.find_elements(By.CLASS_NAME, "cell"))

    def has_ended(self):
        return "The game has ended" in self.browser.text()


def expect(actual, wanted):
    assert actual == wanted, f"expected {wanted!r}, but found {actual!r}"
