"""The plain stepper's speed, and --engine auto against the better of the two engines."""

from functools import partial

from bench import Bench, print_row, verdict
from stopwatch import StoppedEarly, measure, take_turns

MOST_SLOWDOWN = 1.5
SIDES = (8, 64, 512, 2048, 8192)
RESTLESS_RULE = "B34/S34"
SETTLING_GENERATIONS = 8000


def generations_for(side: int, updates: int) -> int:
    """A tiny board costs more for each cell, and a huge one must outlast its loading."""
    return max(updates // max(side, 128) ** 2, 256)


def board(bench: Bench, kind: str, side: int) -> str:
    torus = f"--torus {side}x{side}"
    name = f"{kind}-{side}.mc"
    if kind == "sparse":
        return bench.make(name, f"run {'acorn' if side > 64 else 'glider'} {torus}")
    steps = {"fresh": "", "busy": f"-r {RESTLESS_RULE}", "settled": f"-g {SETTLING_GENERATIONS}"}
    return bench.make(name, f"run {torus} {steps[kind]}", bench.soup(side, side))


def plain_speed(bench: Bench, kind: str, side: int, generations: int, name: str) -> None:
    """Beyond the time of one generation, which has the loading and the report."""
    file = board(bench, kind, side)
    rates = []
    for threads in ("1", "2"):
        runs = [bench.hashlife(f"run --engine plain -g {g}", file) for g in (1 + generations, 1)]
        long, short = take_turns([run + ["-j", threads] for run in runs], bench.repeat)
        rates.append(side * side * generations / (long.seconds - short.seconds) / 1e9)
    print_row(name, str(generations), *(f"{rate:.1f}" for rate in rates))


def race(bench: Bench, kind: str, side: int, name: str) -> None:
    generations = generations_for(side, 10**10)
    run = bench.hashlife(f"run -g {generations}", board(bench, kind, side))
    auto, plain, tree = (run + ["--engine", engine] for engine in ("auto", "plain", "hashlife"))

    # On a busy board the tree would take minutes to lose.
    first = measure(plain)
    patience = 0.1 + 2 * first.seconds
    try:
        measure(tree + ["-T", f"{patience:.3f}"], first.population)
        runs = [auto, plain, tree]
    except StoppedEarly:
        runs = [auto, plain]

    times = [cost.seconds for cost in take_turns(runs, bench.repeat, first.population)]
    ratio = times[0] / min(times[1:])
    figures = [f"{seconds:.4f}" for seconds in times] + [f">{patience:.2f}"]
    note = verdict(ratio <= MOST_SLOWDOWN)
    print_row(name, str(generations), *figures[:3], f"{ratio:.2f}", str(MOST_SLOWDOWN), note=note)


def run(bench: Bench) -> None:
    print_row("10^9 updates a second", "steps", "1 thread", "2 threads")
    # Life is stopped before it can settle, since a repeat would be skipped.
    for side, generations in ((1024, 3000), (4096, 2000), (8192, 500)):
        bench.row(f"plain-life-{side}", partial(plain_speed, bench, "fresh", side, generations))
    bench.row("plain-busy-512", partial(plain_speed, bench, "busy", 512, 50000))

    print()
    print_row("torus, in seconds", "steps", "auto", "plain", "hashlife", "ratio", "at most")
    for kind in ("sparse", "settled", "busy"):
        for side in SIDES:
            bench.row(f"{kind}-{side}", partial(race, bench, kind, side))
