"""Python's garbage collector, tuned for a process that loads large libraries."""

import atexit
import gc

# More objects than all the imports make, and then few enough that garbage stays small.
_FIRST_THRESHOLD = 1_000_000
_THRESHOLD = 100_000


def collect_less_often() -> None:
    """By default it walks every loaded module many times during the imports, and once more at exit."""
    gc.set_threshold(_FIRST_THRESHOLD)
    gc.callbacks.append(lambda *_: gc.set_threshold(_THRESHOLD))
    atexit.register(gc.freeze)


def spare_what_is_loaded() -> None:
    """For a process that has done its imports and goes on working. No collection walks them any more."""
    gc.freeze()
    gc.set_threshold(_THRESHOLD)
