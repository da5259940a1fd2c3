"""Time hashlife. Times are the best wall times of whole processes, and memory is their peak RSS.

Modes:
  workloads  beside bgolly, on tools/workloads.tsv (the default)
  held-out   the same on tools/held-out.tsv, which is for checking and never for tuning
  cores      two threads against one on the long rows, and bounds for more
  scaling    every command, and the library, on a small input, a usual one and ten times that
  sharing    start-up, and two runs side by side
  features   single steps, converting and drawing large patterns, and the cost of checkpoints
  engines    the plain stepper's speed, and --engine auto against the better engine
  objects    searching soups, and questions about objects and places

The exit status is 1 if a run fails or a result is wrong. A missed target is only noted.

A COMMAND for --beside may hold {file}, {generations}, {log2} of those, and {options}, which are
hashlife's. It must print the final population somewhere.
"""

import argparse
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import cores
import engines
import features
import objects
import ratios
import scaling
import sharing
from bench import Bench
from stopwatch import ROOT

MODES = {
    "workloads": ratios.run_workloads,
    "held-out": ratios.run_held_out,
    "cores": cores.run,
    "scaling": scaling.run,
    "sharing": sharing.run,
    "features": features.run,
    "engines": engines.run,
    "objects": objects.run,
}


def absolute(path: str) -> Path:
    return Path(path).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/bench", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help="names, groups or globs (default: all)")
    add("--mode", choices=MODES, default="workloads", metavar="MODE")
    add("--table", type=absolute, default=ROOT / "tools" / "workloads.tsv")
    add("--large", type=absolute, metavar="DIR", help="the folder with the large: files")
    add("--golly", type=absolute, metavar="DIR", default=Path("/usr/share/golly/Patterns"))
    add("--program", type=absolute, default=ROOT / "build" / "hashlife")
    add("--options", default="", help="more options for hashlife, as in --options='-j 1'")
    add("--beside", action="append", default=[], metavar="COMMAND", help="time this program too")
    add("--repeat", type=int, default=4, metavar="N", help="runs of each, at least (default: 4)")
    add("--reuse", action="store_true", help="take bgolly's figures from an earlier run, if any")
    add("--long", action="store_true", help="add the rows that take minutes and gigabytes")
    add(
        "--hashlife-memory",
        action="store_true",
        help="on QuickLife rows, run bgolly's HashLife too",
    )
    return parser.parse_intermixed_args()


def main() -> int:
    arguments = parse_arguments()
    bench = Bench(arguments)
    with tempfile.TemporaryDirectory(prefix="hashlife-bench-") as folder, chdir(folder):
        MODES[arguments.mode](bench)
    if bench.unmatched:
        sys.exit(f"bench: {arguments.mode} has no row {' or '.join(sorted(bench.unmatched))}")
    return int(bench.failed)


if __name__ == "__main__":
    sys.exit(main())
