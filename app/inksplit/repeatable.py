"""Libraries keep to one thread each, since InkSplit shares out the cores itself."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import cv2


@contextmanager
def repeatable() -> Iterator[None]:
    """On more threads BLAS rounds differently, and OpenCV competes with the strips that call it."""
    with ExitStack() as afterwards:
        afterwards.callback(cv2.setNumThreads, cv2.getNumThreads())
        cv2.setNumThreads(1)
        if os.environ.get("OPENBLAS_NUM_THREADS") != "1":  # the command sets it; a host program may not
            from threadpoolctl import threadpool_limits

            afterwards.enter_context(threadpool_limits(1, "blas"))
        yield


def is_repeatable() -> bool:
    """Whether BLAS is on one thread. Apple's Accelerate offers no way to tell, so it is taken not to be."""
    from threadpoolctl import threadpool_info

    threads = [library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"]
    return sys.platform != "darwin" and min(threads, default=0) == 1  # there, NumPy's may be unlisted
