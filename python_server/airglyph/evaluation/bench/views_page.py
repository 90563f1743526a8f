"""The page and the HTML reports in Chromium, drawn without a GPU. Memory is that of the tab's process."""

import os
import shutil
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from functools import partial
from statistics import median
from typing import NamedTuple, TypeAlias
from urllib.parse import urljoin

from playwright.sync_api import Browser, Error, Page, sync_playwright

from airglyph.evaluation.bench.commands import FEW, PARTICIPANTS, SOME, STROKES
from airglyph.evaluation.bench.commands_inputs import Inputs, Stock
from airglyph.evaluation.bench.figure import Cost, Figure, by_size, sizes_around, timed
from airglyph.evaluation.bench.processes import Served, sampling_memory, serving
from airglyph.recognizers.methods import Method, MethodName
from airglyph.recognizers.model_file import save_model

Action: TypeAlias = Callable[[Page, Inputs], float]
"""Does one thing, and returns the seconds that count."""

_REPEATS = 5
_SETTLED_MS = 500
_PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
_WATCH_FRAMES = """() => {
  let last = performance.now();
  window.longestFrame = 0;
  requestAnimationFrame(function frame() {
    longestFrame = Math.max(longestFrame, performance.now() - last);
    last = performance.now();
    requestAnimationFrame(frame);
  });
}"""
_WATCH_LIFT = """() => {
  window.shown = new Promise((done) => addEventListener("pointerup", function check(lift) {
    if (main.session.outbox.changes.length) requestAnimationFrame(() => check(lift));
    else setTimeout(() => done(performance.now() - lift.timeStamp));
  }, { once: true }));
}"""


def _until(condition: str, page: Page, act: Callable[[], object]) -> float:
    """From `act` until the page has met `condition`, in JavaScript, and has been painted."""
    return timed(lambda: (act(), page.wait_for_function(condition), page.evaluate(_PAINTED)))[0]


def _showing(selector: str) -> str:
    return f"document.querySelector('{selector}')"


def _open(fragment: str, condition: str, page: Page, inputs: Inputs) -> float:
    def go() -> None:
        page.goto(urljoin(page.url, f"/#/{fragment}"))
        page.evaluate("import('/main.js').then((main) => void (window.main = main))")

    return _until(condition, page, go)


def _open_report(name: str, page: Page, inputs: Inputs) -> float:
    """One that `views.PICTURES` has written."""
    return _until("true", page, partial(page.set_content, (inputs.folder / name).read_text("utf-8")))


def _pan_and_zoom(page: Page, inputs: Inputs) -> float:
    page.evaluate(_WATCH_FRAMES)
    page.mouse.move(500, 400)
    for zoom in (-25, 25):
        page.keyboard.down("Control")
        for _ in range(_REPEATS):
            page.mouse.wheel(0, zoom)
        page.keyboard.up("Control")
        for _ in range(_REPEATS):
            page.mouse.wheel(20, 10)
        page.wait_for_timeout(_SETTLED_MS)
    return float(page.evaluate("longestFrame")) / 1000


def _sweep(key: str, page: Page, inputs: Inputs) -> float:
    """The median time from lifting the tool that `key` picks until the stored change is on show."""
    page.keyboard.press(key)
    seconds = []
    for x in range(400, 400 + 40 * _REPEATS, 40):
        page.mouse.move(x, 300)
        page.mouse.down()
        page.mouse.move(x + 10, 400, steps=5)
        page.evaluate(_WATCH_LIFT)
        page.mouse.up()
        seconds.append(float(page.evaluate("shown")) / 1000)
    return median(seconds)


def _consent(page: Page, inputs: Inputs) -> float:
    page.get_by_label("Right").check()
    return _until(_showing(".trial:not([hidden])"), page, partial(page.keyboard.press, "Enter"))


def _trial(page: Page, inputs: Inputs) -> float:
    page.locator(".trial-frame").hover()
    page.mouse.down()
    page.mouse.up()
    page.wait_for_function("main.session.mirror.panel.pending")
    return _until("main.session.mirror.prompt.done", page, partial(page.keyboard.press, "Enter"))


def _serve_symbols(inputs: Inputs) -> AbstractContextManager[Served]:
    recognizer = Method(MethodName.LEGENDRE_SOBOLEV).build().fit(inputs.drawings, range(inputs.size))
    save_model(recognizer, model := inputs.folder / "labels")
    return serving("--model", model)


class View(NamedTuple):
    name: str
    unit: str
    sizes: tuple[int, ...]
    serve: Callable[[Inputs], AbstractContextManager[Served]]
    actions: dict[str, Action]
    """Taken in order, in one tab."""


VIEWS = (
    View(
        "Board",
        *STROKES,
        lambda inputs: inputs.served(inputs.board),
        {
            "opening": partial(_open, "board/main", "main.session?.joined"),
            "longest frame in pan and zoom": _pan_and_zoom,
            "adding a stroke": partial(_sweep, "p"),
            "erasing": partial(_sweep, "e"),
        },
    ),
    View(
        "Library",
        "symbols",
        sizes_around(30),
        _serve_symbols,
        {"opening": partial(_open, "library", _showing(".symbols li"))},
    ),
    View(
        "Dataset",
        *SOME,
        lambda inputs: inputs.served(inputs.store),
        {
            "progress": partial(_open, "progress/bench", _showing(".coverage")),
            "review": partial(_open, "review/bench", _showing(".review-tools:not([hidden])")),
            "its report": partial(_open_report, "dataset.html"),
        },
    ),
    View(
        "Evaluation",
        *FEW,
        lambda inputs: serving(inputs.study, command="study run"),
        {"its report": partial(_open_report, "folds.html")},
    ),
    View(
        "Study",
        *PARTICIPANTS,
        lambda inputs: serving(inputs.study, "--data-dir", inputs.participants, command="study run"),
        {
            "opening": partial(_open, "study", _showing("form.consent")),
            "consent": _consent,
            "handing in a trial": _trial,
            "progress": partial(_open, "progress/pilot", _showing(".participants")),
        },
    ),
)


def visit_all(stock: Stock, views: Iterable[View] = VIEWS) -> Iterator[Figure]:
    """In the browser that AIRGLYPH_BROWSER names, or else the system's Chromium or playwright's own."""
    program = shutil.which(os.environ.get("AIRGLYPH_BROWSER") or "chromium")
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        except Error:
            warnings.warn("no Chromium starts, so the page is left out; set AIRGLYPH_BROWSER", stacklevel=1)
            return
        for view in views:
            costs: dict[str, dict[int, Cost]] = defaultdict(dict)
            for inputs in stock.of(view.sizes):
                for action, cost in _visit(browser, view, inputs):
                    costs[action][inputs.size] = cost
            for action, by_count in costs.items():
                yield from by_size(f"{view.name}: {action}", view.unit, by_count)


def _visit(browser: Browser, view: View, inputs: Inputs) -> Iterator[tuple[str, Cost]]:
    with view.serve(inputs) as server, closing(browser.new_page(bypass_csp=True)) as page:
        page.goto(f"{server.page}routes.js")  # so that the tab's process is there before anything is timed
        tab = _process_of(page, browser)
        for name, action in view.actions.items():
            with sampling_memory(tab) as samples:
                seconds = action(page, inputs)
            yield name, Cost(seconds, max(samples))


def _process_of(page: Page, browser: Browser) -> int:
    """Chromium does not say which process has a tab, so this finds the one that a busy loop occupies."""
    session = browser.new_browser_cdp_session()

    def cpu_seconds() -> Counter[int]:
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        return Counter({one["id"]: one["cpuTime"] for one in processes if one["type"] == "renderer"})

    page.wait_for_timeout(_SETTLED_MS)
    before = cpu_seconds()
    page.evaluate("() => { for (const end = performance.now() + 200; performance.now() < end; ); }")
    return (cpu_seconds() - before).most_common(1)[0][0]
