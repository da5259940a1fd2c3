"""Running commands, and what they cost."""

import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Short runs are noisy, so they are repeated until they have had this long, or this many runs.
LEAST_SECONDS = 0.5
MOST_RUNS = 50

# A virtual machine takes back memory that has lain free for seconds, and is slow to give it again.
# So a run is slowed by following another program's long one, and each program also follows itself.
RUNS_IN_TURN = 2

Command = list[str]


class WrongRun(Exception):
    """A program failed, or gave the wrong result."""


class StoppedEarly(WrongRun):
    """hashlife reached a limit."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    population: str = "missing"


def final_population(output: str) -> str:
    """From hashlife's report or table, or from bgolly's lines of 'generation: population'."""
    if field := re.search(r"^Population +(\d+)", output, re.MULTILINE):
        return field[1]
    rows = re.findall(r"^ *[\d,]+:? +([\d,]+)", output, re.MULTILINE)
    return str(rows[-1]).replace(",", "") if rows else "missing"


def mentions(output: str, number: str) -> bool:
    """For a program whose way of reporting is not known."""
    return number in re.findall(r"\d+", re.sub(r"(?<=\d)[,_'](?=\d)", "", output))


def measure(command: Command, population: str | None = None) -> Cost:
    """Run `command` once. It must succeed, and end with `population` if that is given."""
    # Output goes to a file, since a reader on a pipe would compete for the cores.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        run = subprocess.run(
            [str(ROOT / "build" / "tools" / "measure"), *command],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
        )
        output.seek(0)
        text = output.read()
    program = Path(command[0]).name
    found = final_population(text)
    if program not in ("hashlife", "bgolly") and population and mentions(text, population):
        found = population
    messages, _, figures = run.stderr.rstrip().rpartition("\n")
    if run.returncode != 0:
        kind = StoppedEarly if run.returncode == 3 else WrongRun
        raise kind(f"{program} exited with {run.returncode}: {messages.strip()}")
    if population is not None and found != population:
        raise WrongRun(f"{program} gave population {found}, not {population}")
    seconds, kibibytes = figures.split()
    return Cost(float(seconds), int(kibibytes) / 1024, found)


def best(costs: list[Cost]) -> Cost:
    seconds = min(cost.seconds for cost in costs)
    return Cost(seconds, max(cost.mebibytes for cost in costs), costs[0].population)


def alternate(trials: Sequence[Callable[[], Cost]], repeat: int) -> list[Cost]:
    """The best cost of each trial. They take turns, so that a busy spell slows them alike."""
    costs: list[list[Cost]] = [[] for _ in trials]
    for first in range(0, max(repeat, MOST_RUNS), RUNS_IN_TURN):
        for trial, so_far in zip(trials, costs):
            for run in range(first, first + RUNS_IN_TURN):
                if run < repeat or sum(cost.seconds for cost in so_far) < LEAST_SECONDS:
                    so_far.append(trial())
    return [best(so_far) for so_far in costs]


def take_turns(commands: list[Command], repeat: int, population: str | None = None) -> list[Cost]:
    return alternate([partial(measure, command, population) for command in commands], repeat)
