"""The built-in lessons as web pages, in a browser without a network."""

import os
import shutil
import subprocess

import numpy as np
import patchlab
import pytest
from numpy.testing import assert_allclose

webdriver = pytest.importorskip("selenium.webdriver")
waiting = pytest.importorskip("selenium.webdriver.support.wait")


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    paths = {lesson: tmp_path_factory.mktemp("page") / "lesson.html" for lesson in (1, 2, 3)}
    for lesson, path in paths.items():
        line = [os.environ["PATCHLAB_WINDOW"], "--export", path, "--lesson", str(lesson)]
        subprocess.run(line, check=True, capture_output=True)
    return paths


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    for flag in [*quiet.split(), "--disable-component-update", "--disable-dev-shm-usage", "--window-size=1280,720"]:
        options.add_argument(flag)
    options.add_argument(f"--user-data-dir={tmp_path_factory.mktemp('profile')}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root with it.
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(
        options=options, service=webdriver.chrome.service.Service(shutil.which("chromedriver"))
    ) as one:
        one.set_network_conditions(offline=True, latency=0, throughput=0)
        yield one


@pytest.fixture
def browser(chromium, pages, lesson):
    chromium.get(pages[lesson].as_uri())
    yield chromium
    assert chromium.get_log("browser") == []


def in_lesson(*lessons):
    return pytest.mark.parametrize("lesson", lessons)


def step(browser, title):
    section = browser.find_element("xpath", f"//section[.//h2[text()=' {title}']]")
    browser.execute_script("arguments[0].scrollIntoView()", section)
    return section


def sources(section):
    return [image.get_attribute("src") for image in section.find_elements("tag name", "img")]


def press(section, text):
    section.find_element("xpath", f".//*[self::button or self::label][normalize-space()='{text}']").click()


def arrows(section):
    handles = section.find_elements("class name", "arrow")
    return np.array([[float(one.get_attribute("cx")), -float(one.get_attribute("cy"))] for one in handles])


def library_step(signals, atoms, replace):
    learner = patchlab.ITKrM(sparsity=1, max_iter=1, dict_init=atoms, replace=replace, random_state=0)
    return learner.fit(np.array(signals)).components_


@in_lesson(1, 2, 3)
def test_it_is_small_and_whole(pages, lesson, browser):
    assert pages[lesson].stat().st_size < 10_000_000
    sections = browser.find_elements("tag name", "section")
    assert len(sections) == [12, 10, 9][lesson - 1]
    assert all(section.find_elements("tag name", "figure") for section in sections)
    assert browser.execute_script("return [...document.images].every((image) => image.naturalWidth > 0)")
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert "…" not in browser.find_element("tag name", "body").text


@pytest.mark.parametrize(
    ("lesson", "title", "words"),
    [
        (1, "Patches", "With 8 atoms"),
        (1, "A few atoms are enough", "only 16 atoms"),
        (1, "Thresholding", "At λ = 1.00 both keep 0 atoms"),
        (1, "The LASSO path", "At λ = 1.00 it has 0 atoms"),
        (2, "Learning", "At iteration 40"),
        (2, "One update", "patches chose"),
    ],
)
def test_a_slider_changes_the_pictures_and_the_numbers(browser, title, words):
    section = step(browser, title)
    before = sources(section), section.find_element("class name", "words").text
    section.find_element("css selector", ".slider input").send_keys(webdriver.Keys.END)
    text = section.find_element("class name", "words").text
    assert words in text and text != before[1] and sources(section) != before[0]


@in_lesson(3)
def test_the_divider_slides_between_noisy_and_clean(browser):
    section = step(browser, "Denoising")
    clean = section.find_elements("css selector", ".wipe img")[1]
    webdriver.ActionChains(browser).drag_and_drop_by_offset(
        section.find_element("class name", "wiper"), 400, 0
    ).perform()
    assert clean.value_of_css_property("clip-path") == "inset(0px 0px 0px 100%)"


@in_lesson(2)
def test_an_arrow_is_dragged_and_the_step_is_the_librarys(browser):
    section = step(browser, "The plane")
    before = arrows(section)
    webdriver.ActionChains(browser).drag_and_drop_by_offset(
        section.find_elements("class name", "arrow")[1], -150, 0
    ).perform()
    start = arrows(section)
    assert start[1, 0] < 0 < before[1, 0]
    for _ in range(2):
        press(section, "Step")
    signals = browser.execute_script("return lesson.steps.find((step) => step.plane).plane.signals")
    assert_allclose(arrows(section), library_step(signals, start, False), atol=1e-5)
    press(section, "Reset")
    assert_allclose(arrows(section), before)


@in_lesson(2)
def test_any_step_in_the_plane_is_the_librarys(browser):
    random = np.random.default_rng(0)
    for plane in browser.execute_script("return lesson.steps.flatMap((step) => step.plane ?? [])"):
        for trial in range(60):
            angles = random.uniform(0, 2 * np.pi) + random.normal(0, 0.6, len(plane["atoms"]))
            atoms = np.column_stack([np.cos(angles), np.sin(angles)])
            scene = plane | {"atoms": atoms.tolist(), "replace": trial % 2 == 1}
            moved = browser.execute_script("return stepInPlane(arguments[0]).next", scene)
            assert_allclose(moved, library_step(plane["signals"], atoms, scene["replace"]), atol=1e-4)


@in_lesson(2)
def test_replacement_frees_a_stuck_arrow(browser):
    section = step(browser, "Getting stuck")
    press(section, "With replacement")
    press(section, "Play")
    rare = np.array([np.cos(np.radians(100)), np.sin(np.radians(100))])
    waiting.WebDriverWait(browser, 120).until(lambda _: abs(arrows(section) @ rare).max() > 0.999)


@in_lesson(1)
def test_the_ball_grows_and_follows_its_line_and_p(browser):
    section = step(browser, "More atoms than pixels")
    caption = section.find_element("tag name", "figcaption")
    press(section, "Grow")
    waiting.WebDriverWait(browser, 120).until(lambda _: "(0.36, 0.72)" in caption.text)
    section.find_element("css selector", ".slider input").send_keys(webdriver.Keys.HOME)
    assert "(0, 0.90)" in caption.text
    handle = section.find_elements("class name", "arrow")[1]
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", handle)
    webdriver.ActionChains(browser).drag_and_drop_by_offset(handle, -220, 110).perform()
    assert caption.text.endswith(", 0).")


@in_lesson(1)
def test_any_ball_touches_where_a_search_along_the_line_ends(browser):
    random = np.random.default_rng(0)
    for power in np.linspace(0.3, 3, 28):
        start, end = random.uniform(-1.5, 1.5, (2, 2))
        least = browser.execute_script(
            "return leastSolution(arguments[0])", {"line": [[*start], [*end]], "power": power}
        )
        assert np.linalg.det([least - start, end - start]) == pytest.approx(0, abs=1e-9)
        others = least + np.linspace(-5, 5, 1001)[:, None] * (end - start)
        assert np.sum(np.abs(least) ** power) <= np.sum(np.abs(others) ** power, axis=1).min() + 1e-9


@in_lesson(1, 2, 3)
def test_it_fits_a_phone(browser):
    metrics = {"width": 360, "height": 740, "deviceScaleFactor": 2, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    try:
        assert browser.execute_script("return document.documentElement.scrollWidth") == 360
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
