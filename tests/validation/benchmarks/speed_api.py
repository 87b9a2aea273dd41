"""Seconds for each call of the API, once its libraries are loaded."""

import json
import os
import sys
import time
from collections import deque

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from inksplit import api, report
from inksplit.basics import unwatched
from inksplit.repeatable import repeatable

page, masks, case = "page.tif", "masks.png", "case.inksplit"


@repeatable()
def pixel_stage(**options):
    result = api.separate(page, masks, **options)
    assert result.source.scan.sha256  # so that hashing is not still going on
    return min(timed(lambda: deque(result.picture.strips(unwatched), maxlen=0)) for _ in range(2))


def timed(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


calls = {
    "separate": lambda: api.separate(page, masks, "out.tif"),
    "separate, profile": lambda: api.separate(page, masks, "out.tif", profile="profile.json"),
    "separate, svm": lambda: api.separate(page, masks, "out.tif", method="svm"),
    "compare": lambda: api.compare(page, masks, "out.tif"),
    "entries": lambda: api.entries([(page, masks)], "out.csv"),
    "verify": lambda: api.verify(case),
    "report": lambda: report.report(case, "out.pdf"),
}
if int(sys.argv[1]):
    calls |= {
        "separate, capture": lambda: api.separate(page, masks, "out.tif", captures=["capture.tif"]),
        "align": lambda: api.align(page, "capture.tif", "out.tif"),
        "inks": lambda: api.inks(page, "out.png"),
        "hand-over": lambda: api.hand_over(case, "out.inksplit"),
        "convert": lambda: api.convert(page, "out.tif"),
        "survey": lambda: api.survey(page, "out.tif"),
        "suggest": lambda: api.suggest(page, "out.png"),
        "exhibit": lambda: report.exhibit(case, "out.png"),
        "batch of 2": lambda: api.batch(case, [page, page], "batch"),
        "calibrate": lambda: api.calibrate("chart.png"),
    }
api.separate(page, masks, method="svm")
figures = {"pixel stage": pixel_stage(), "pixel stage, profile": pixel_stage(profile="profile.json")}
print(json.dumps(figures | {name: timed(call) for name, call in calls.items()}))
