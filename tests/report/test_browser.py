"""The HTML in headless Chromium. .ci/run installs it and names axe-core's script in AXE_CORE."""

import json
import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver

AXE = "axe.run().then(found => arguments[0](found.violations))"


@pytest.fixture(scope="module")
def browser():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver and os.environ.get("AXE_CORE")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium, chromedriver and AXE_CORE")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    quiet = [
        "headless",
        "disable-gpu",
        "disable-quic",
        "no-first-run",
        "disable-background-networking",
        "disable-component-update",
        "disable-sync",
    ]
    for flag in quiet + ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_is_offline_accessible_and_fits(browser, saved, width):
    size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    browser.get("about:blank")
    browser.get_log("performance")
    address = (saved / "report.html").as_uri()
    browser.get(address)
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    asked = {event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"}
    assert {url for url in asked if not url.startswith("data:")} == {address}
    assert browser.get_log("browser") == []
    assert browser.execute_script("const page = document.documentElement; return page.scrollWidth <= page.clientWidth")

    links = browser.find_elements("css selector", "nav a")
    links[5].click()
    assert abs(browser.execute_script("return document.querySelector(':target').getBoundingClientRect().top")) < 2
    assert all(browser.find_elements("css selector", link.get_dom_attribute("href")) for link in links)

    browser.execute_script(Path(os.environ["AXE_CORE"]).read_text())
    serious = [one for one in browser.execute_async_script(AXE) if one["impact"] in ("serious", "critical")]
    assert [(one["id"], one["nodes"][0]["html"]) for one in serious] == []
