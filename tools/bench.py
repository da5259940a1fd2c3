"""Time hashlife beside bgolly on the rows of a workload table.

The two programs take turns, and each one's best wall time for the whole process counts. Every run's
final population is checked. The exit status is 1 if a run fails or a population is wrong.

In the table, a file is golly:PATH under Golly's patterns, large:NAME in the folder given to
--large, or else a path beside the table. The target is the least speed-up that we aim for.
"""

import argparse
import csv
import fnmatch
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BGOLLY_RECORD = ROOT / "build" / "bgolly-times.json"

# Short runs are noisy, so they are repeated until they have had this long, or this many turns.
LEAST_SECONDS = 0.5
MOST_TURNS = 50

LINE = "{:<21} {:>10} {:>10} {:>8} {:>7} {:>8} {:>8}  {}"


class WrongRun(Exception):
    """A program failed, or gave the wrong population."""


@dataclass(frozen=True)
class Workload:
    name: str
    group: str
    file: str
    hashlife_options: str
    bgolly_options: str
    target: str
    population: str


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/bench", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help="names, groups or globs (default: all)")
    add("--table", type=Path, default=ROOT / "tools" / "workloads.tsv")
    add("--large", type=Path, metavar="DIR", help="the folder with pi, gemini and caterpillar")
    add("--golly", type=Path, metavar="DIR", default=Path("/usr/share/golly/Patterns"))
    add("--program", type=Path, default=ROOT / "build" / "hashlife")
    add("--options", default="", help="more options for hashlife, as in --options='-j 1'")
    add("--repeat", type=int, default=3, metavar="N", help="turns for each, at least (default: 3)")
    add("--reuse", action="store_true", help="take bgolly's figures from an earlier run, if any")
    add(
        "--hashlife-memory",
        action="store_true",
        help="on QuickLife rows, run bgolly's HashLife too",
    )
    return parser.parse_args()


def select_workloads(table: Path, wanted: list[str]) -> list[Workload]:
    with table.open(newline="") as file:
        workloads = [Workload(**row) for row in csv.DictReader(file, delimiter="\t")]
    chosen: set[Workload] = set()
    for glob in wanted or ["*"]:
        matches = [w for w in workloads if fnmatch.fnmatch(w.name, glob) or w.group == glob]
        if not matches:
            sys.exit(f"bench: {table} has no row '{glob}'")
        chosen.update(matches)
    return [workload for workload in workloads if workload in chosen]


def find_file(workload: Workload, arguments: argparse.Namespace) -> Path | None:
    place, _, name = workload.file.rpartition(":")
    folder = {"golly": arguments.golly, "large": arguments.large, "": arguments.table.parent}[place]
    return folder / name if folder and (folder / name).exists() else None


def final_population(output: str) -> str:
    """From hashlife's report or table, or from bgolly's lines of 'generation: population'."""
    if field := re.search(r"^Population +(\d+)", output, re.MULTILINE):
        return field[1]
    rows = re.findall(r"^ *[\d,]+:? +([\d,]+)", output, re.MULTILINE)
    return str(rows[-1]).replace(",", "") if rows else "missing"


def measure(command: list[str], population: str) -> Cost:
    # Output goes to a file, since a reader on a pipe would compete for the cores.
    with tempfile.TemporaryFile("w+") as output:
        stopwatch = [str(ROOT / "build" / "tools" / "measure")]
        run = subprocess.run(stopwatch + command, stdout=output, stderr=subprocess.PIPE, text=True)
        output.seek(0)
        found = final_population(output.read())
    program = Path(command[0]).name
    messages, _, figures = run.stderr.rstrip().rpartition("\n")
    if run.returncode != 0:
        raise WrongRun(f"{program} exited with {run.returncode}: {messages.strip()}")
    if found != population:
        raise WrongRun(f"{program} gave population {found}, not {population}")
    seconds, kibibytes = figures.split()
    return Cost(float(seconds), int(kibibytes) / 1024)


def best(costs: list[Cost]) -> Cost:
    return Cost(min(cost.seconds for cost in costs), max(cost.mebibytes for cost in costs))


def take_turns(commands: list[list[str]], population: str, repeat: int) -> list[Cost]:
    costs: list[list[Cost]] = [[] for _ in commands]
    for turn in range(max(repeat, MOST_TURNS)):
        for command, so_far in zip(commands, costs):
            if turn < repeat or sum(cost.seconds for cost in so_far) < LEAST_SECONDS:
                so_far.append(measure(command, population))
    return [best(so_far) for so_far in costs]


class Bench:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.bgolly = shutil.which("bgolly") or sys.exit("bench: bgolly is not installed")
        self.record: dict[str, tuple[float, float]] = (
            json.loads(BGOLLY_RECORD.read_text()) if BGOLLY_RECORD.exists() else {}
        )

    def beside_bgolly(
        self, ours: list[list[str]], theirs: list[str], population: str, repeat: int
    ) -> list[Cost]:
        """The costs of our commands, then bgolly's."""
        key = " ".join(theirs)
        if self.arguments.reuse and key in self.record:
            return take_turns(ours, population, repeat) + [Cost(*self.record[key])]
        costs = take_turns(ours + [theirs], population, repeat)
        self.record[key] = (costs[-1].seconds, costs[-1].mebibytes)
        BGOLLY_RECORD.write_text(json.dumps(self.record, indent=1))
        return costs

    def run(self, workload: Workload, file: Path) -> float:
        """Print the workload's line, and return our speed-up."""
        options = f"{workload.hashlife_options} {self.arguments.options}".split()
        hashlife = [str(self.arguments.program), "run", str(file), *options]
        bgolly = [self.bgolly, *workload.bgolly_options.split(), str(file)]
        ours, theirs = self.beside_bgolly(
            [hashlife], bgolly, workload.population, self.arguments.repeat
        )

        ratio = theirs.seconds / ours.seconds
        notes = ["below target"] if ratio < float(workload.target) else []
        if self.arguments.hashlife_memory and "QuickLife" in bgolly:
            options = workload.bgolly_options.replace("QuickLife", "HashLife -M 4096").split()
            (cost,) = self.beside_bgolly(
                [], [self.bgolly, *options, str(file)], workload.population, 1
            )
            notes.append(f"bgolly's HashLife: {cost.mebibytes:.1f} MiB")
        figures = (
            f"{ours.seconds:.4f}",
            f"{theirs.seconds:.4f}",
            f"{ratio:.2f}",
            workload.target,
            f"{ours.mebibytes:.1f}",
            f"{theirs.mebibytes:.1f}",
        )
        print(LINE.format(workload.name, *figures, "; ".join(notes)).rstrip(), flush=True)
        return ratio


def main() -> int:
    arguments = parse_arguments()
    workloads = select_workloads(arguments.table, arguments.rows)
    bench = Bench(arguments)
    print(LINE.format("", "hashlife", "bgolly", "", "", "hashlife", "bgolly", "").rstrip())
    print(
        LINE.format("workload", "seconds", "seconds", "ratio", "target", "MiB", "MiB", "").rstrip()
    )

    main_ratios: list[float] = []
    status = 0
    for workload in workloads:
        file = find_file(workload, arguments)
        if not file:
            print(f"{workload.name:<21} skipped: {workload.file} was not found")
            continue
        try:
            ratio = bench.run(workload, file)
        except WrongRun as error:
            print(f"{workload.name:<21} FAILED: {error}")
            status = 1
            continue
        if workload.group == "main":
            main_ratios.append(ratio)

    if main_ratios:
        mean = statistics.geometric_mean(main_ratios)
        least = min(main_ratios)
        print(f"\nGeometric mean of {len(main_ratios)} main rows: {mean:.2f}; least {least:.2f}")
    return status


if __name__ == "__main__":
    sys.exit(main())
