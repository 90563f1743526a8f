"""JUnit XML, the test report that CI servers read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from airglyph_capture.atomic import write_atomically


@dataclass(frozen=True)
class Case:
    """One test. Its text must be printable, since XML cannot hold control characters."""

    name: str
    seconds: float = 0.0
    result: Literal["passed", "failure", "skipped"] = "passed"
    message: str = ""


def write_junit(path: Path, suite_name: str, cases: Sequence[Case]) -> None:
    results = [case.result for case in cases]
    totals = {
        "tests": str(len(cases)),
        "failures": str(results.count("failure")),
        "errors": "0",
        "skipped": str(results.count("skipped")),
        "time": f"{sum(case.seconds for case in cases):.6f}",
    }
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", totals, name=suite_name)
    for case in cases:
        test = SubElement(suite, "testcase", classname=suite_name, name=case.name, time=f"{case.seconds:.6f}")
        if case.result != "passed":
            SubElement(test, case.result, message=case.message)
        elif case.message:
            SubElement(test, "system-out").text = case.message
    indent(root)
    with write_atomically(path) as file:
        ElementTree(root).write(file, encoding="utf-8", xml_declaration=True)
