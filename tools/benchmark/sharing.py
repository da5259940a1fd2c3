"""What a run costs when there are many: start-up, and two side by side."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bench import Bench, print_row, verdict
from ratios import Workload, read_table
from stopwatch import Command, Cost, alternate, measure, take_turns

MOST_START_SECONDS = 0.005
MOST_SLOWDOWN = 1.2

# Narrow and wide batches on the tree, and the plain stepper on the plane and on a torus.
WORKLOADS = ("metacatacryst", "twin-primes", "metapixel-gun", "soup", "torus-large")


def start_up(bench: Bench, name: str) -> None:
    (cost,) = take_turns([bench.hashlife("run glider -g 4")], bench.repeat, "5")
    note = verdict(cost.seconds < MOST_START_SECONDS)
    print_row(name, f"{cost.seconds * 1000:.2f} ms", f"{cost.mebibytes:.1f} MiB", note=note)


def measure_pair(command: Command, population: str) -> Cost:
    """The cost of the slower of two copies that start together."""
    with ThreadPoolExecutor(2) as pool:
        return max(pool.map(measure, [command] * 2, [population] * 2), key=lambda c: c.seconds)


def side_by_side(bench: Bench, workload: Workload, name: str) -> None:
    command = bench.hashlife(f"run {workload.hashlife_options}", bench.find(workload.file))
    commands = command, command + ["-j", "1"]
    pairs = [partial(measure_pair, each, workload.population) for each in commands]
    default, single = alternate(pairs, bench.repeat)
    ratio = default.seconds / single.seconds
    figures = f"{default.seconds:.4f}", f"{single.seconds:.4f}", f"{ratio:.2f}", str(MOST_SLOWDOWN)
    print_row(name, *figures, note=verdict(ratio <= MOST_SLOWDOWN))


def run(bench: Bench) -> None:
    bench.row("start-up", partial(start_up, bench))
    print()
    print_row("two at once, in seconds", "default", "-j 1", "ratio", "at most")
    for workload in read_table(bench.arguments.table):
        if workload.name in WORKLOADS:
            bench.row(workload.name, partial(side_by_side, bench, workload))
