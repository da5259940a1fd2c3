"""Every command, and the library, on a small input, a usual one and one ten times that."""

import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import Bench, print_row
from stopwatch import ROOT, Command, measure, take_turns

# Ten times the input may cost somewhat over ten times as much, as it leaves the caches.
MOST_GROWTH = 20


@dataclass(frozen=True)
class Job:
    """`command` does work that is in proportion to its argument, or less."""

    name: str
    small: int
    usual: int
    command: Callable[[int], Command]


def small_files(count: int) -> list[str]:
    """Different patterns of three rows, as in a collection."""
    Path("in").mkdir(exist_ok=True)
    names = [f"in/{number}.rle" for number in range(count)]
    for number, name in enumerate(names):
        cells = f"{number:015b}".replace("0", "b").replace("1", "o")
        rows = "$".join(cells[start::3] for start in range(3))
        Path(name).write_text(f"#N Number {number}\nx = 5, y = 3, rule = B3/S23\n{rows}!\n")
    return names


def in_terminal(command: Command, keys: str) -> Command:
    script = shlex.join(["script", "-qec", f"stty rows 50 cols 160; {shlex.join(command)}"])
    return ["/bin/sh", "-c", f"printf %s {shlex.quote(keys)} | TERM=xterm {script} /dev/null"]


def command_jobs(bench: Bench) -> list[Job]:
    def counted(words: str) -> Callable[[int], Command]:
        return lambda count: bench.hashlife(words.format(count))

    def on_soup(words: str, extension: str = "mc") -> Callable[[int], Command]:
        return lambda rows: bench.hashlife(words, bench.soup(1000, rows, extension))

    def on_files(words: str) -> Callable[[int], Command]:
        return lambda count: bench.hashlife(words, *small_files(count))

    def compose(count: int) -> Command:
        pieces = [f"glider@{i % 100 * 9},{i // 100 * 9}" for i in range(count)]
        return bench.hashlife("compose -o a.rle", *pieces)

    def analyze_blinkers(count: int) -> Command:
        pieces = [f"blinker@{i * 7919 % 10007 * 8},{i * 8}" for i in range(count)]
        return bench.hashlife("analyze", bench.make(f"blinkers-{count}.mc", "compose", *pieces))

    return [
        Job("run-area", 10, 1000, on_soup("run -g 256")),
        Job("run-digits", 3, 100, counted("run gosper-gun -g 1e{}")),
        Job("run-series", 10, 10000, counted("run gosper-gun -g {} -i 1 --json")),
        Job("run-torus", 10, 10000, counted("run acorn -r B2/S --torus 500x500 -g {}")),
        Job("convert-rle-mc", 10, 2000, on_soup("convert -o a.mc", "rle")),
        Job("convert-mc-rle", 10, 2000, on_soup("convert -o a.rle")),
        Job("convert-lif-cells", 10, 1000, on_soup("convert -o a.cells", "lif")),
        Job("convert-gzip", 10, 1000, on_soup("convert -o a.mc.gz")),
        Job("convert-folder", 5, 500, on_files("convert --format mc --out-dir out")),
        Job("info", 10, 2000, on_soup("info")),
        Job("info-folder", 5, 500, on_files("info --json")),
        Job("analyze", 5, 500, analyze_blinkers),
        Job("analyze-folder", 5, 300, on_files("analyze --json -r B3/S2")),
        Job("render-area", 10, 2000, on_soup("render -o a.png")),
        Job("render-pixels", 10, 1000, counted("render breeder -g 1e4 --size 2000x{} -o a.png")),
        Job("render-gif", 2, 100, counted("render pulsar --cell 16 --frames {} -o a.gif")),
        Job("render-html", 2, 100, counted("render pulsar --cell 16 --frames {} -o a.html")),
        Job("plot", 100, 10000, counted("plot puffer-train -g {} -o a.svg")),
        Job("view", 10, 2000, lambda rows: in_terminal(on_soup("view")(rows), "q")),
        Job("soup", 10, 2000, counted("soup 1000x{} --seed 1 -o a.rle")),
        Job("compose", 5, 500, compose),
    ]


def library_jobs() -> list[Job]:
    def exercise(job: str, size: int) -> Command:
        return [str(ROOT / "build" / "tools" / "exercise"), job, str(size)]

    usual = dict(rectangle=2000, cells=10000, algebra=2000, steps=5000, patterns=1000, engines=100)
    return [Job(f"library-{job}", 1, size, partial(exercise, job)) for job, size in usual.items()]


def scale(bench: Bench, job: Job, name: str) -> None:
    commands = [job.command(size) for size in (job.small, job.usual, 10 * job.usual)]
    _, usual, large = costs = take_turns(commands, bench.repeat)
    growth = large.seconds / usual.seconds, large.mebibytes / usual.mebibytes
    print_row(
        name,
        str(job.usual),
        *(f"{cost.seconds:.4f}" for cost in costs),
        *(f"{cost.mebibytes:.1f}" for cost in costs),
        *(f"{factor:.1f}" for factor in growth),
        note="grows too fast" if max(growth) > MOST_GROWTH else "",
    )
    shutil.rmtree("out", ignore_errors=True)


def run_long(bench: Bench, name: str) -> None:
    """Each size once. The last takes about a minute, and gigabytes."""
    file = bench.find("golly:Life/Miscellaneous/twinprimes.rle")
    for count in ("2e5", "2e6", "2e7"):
        cost = measure(bench.hashlife(f"run -g {count} -M 4G", file))
        print_row(name, count, f"{cost.seconds:.3f} s", f"{cost.mebibytes:.0f} MiB")


def run(bench: Bench) -> None:
    sizes = "small", "usual", "10 times"
    print_row("", "usual", *sizes, *sizes, "growth in", "growth in")
    print_row("job", "size", *["seconds"] * 3, *["MiB"] * 3, "time", "memory")
    for job in command_jobs(bench) + library_jobs():
        bench.row(job.name, partial(scale, bench, job))
    if bench.arguments.long:
        bench.row("run-long", partial(run_long, bench))
