"""Take Gosper's glider gun to generation 10^30, through ctypes.

Outside the system's library folders, set LD_LIBRARY_PATH to the one that has libhashlife.
"""

from contextlib import ExitStack
from ctypes import CDLL, POINTER, Structure, byref, c_char_p, c_size_t, c_uint, c_void_p


class Measures(Structure):
    """hl_measures, with its box spelled out."""

    _fields_ = [
        (name, c_char_p)
        for name in ("generation", "population", "min_x", "min_y", "max_x", "max_y", "rule")
    ]


library = CDLL("libhashlife.so.0")
library.hl_engine_new.argtypes = [c_size_t, c_uint, POINTER(c_void_p)]
library.hl_engine_message.restype = c_char_p
library.hl_status_text.restype = c_char_p


def check(engine: c_void_p, status: int) -> None:
    if status != 0:
        message = library.hl_engine_message(engine) if engine else library.hl_status_text(status)
        raise RuntimeError(message.decode(errors="replace"))


def population(source: str, generations: int) -> int:
    engine, pattern, measures = c_void_p(), c_void_p(), Measures()
    with ExitStack() as cleanup:
        check(engine, library.hl_engine_new(0, 0, byref(engine)))
        cleanup.callback(library.hl_engine_free, engine)
        check(engine, library.hl_pattern_open(engine, source.encode(), byref(pattern)))
        cleanup.callback(library.hl_pattern_free, pattern)
        check(engine, library.hl_pattern_advance(pattern, str(generations).encode()))
        check(engine, library.hl_pattern_measure(pattern, byref(measures)))
        cells = int(measures.population)  # The text is freed with the pattern.
    return cells


if __name__ == "__main__":
    print(population("gosper-gun", 10**30))
