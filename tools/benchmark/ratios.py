"""hashlife beside bgolly on the rows of a table. Every run's final population is checked."""

import csv
import statistics
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import Bench, print_row, verdict
from stopwatch import ROOT


@dataclass(frozen=True)
class Workload:
    name: str
    group: str
    file: str
    hashlife_options: str
    bgolly_options: str
    target: str  # The least speed-up that we aim for.
    population: str


def read_table(table: Path) -> list[Workload]:
    with table.open(newline="") as file:
        return [Workload(**row) for row in csv.DictReader(file, delimiter="\t")]


def memory_of_bgolly_hashlife(bench: Bench, workload: Workload) -> str:
    options = workload.bgolly_options.replace("QuickLife", "HashLife -M 4096")
    bgolly = bench.bgolly(options, bench.find(workload.file))
    (cost,) = bench.beside_bgolly([], bgolly, 1, workload.population)
    return f"bgolly's HashLife: {cost.mebibytes:.1f} MiB"


def compare(bench: Bench, workload: Workload, main_ratios: list[float], name: str) -> None:
    file = bench.find(workload.file)
    hashlife = bench.hashlife(f"run {workload.hashlife_options}", file)
    bgolly = bench.bgolly(workload.bgolly_options, file)
    ours, theirs = bench.beside_bgolly([hashlife], bgolly, bench.repeat, workload.population)

    ratio = theirs.seconds / ours.seconds
    if workload.group == "main":
        main_ratios.append(ratio)
    notes = [verdict(ratio >= float(workload.target))]
    if bench.arguments.hashlife_memory and "QuickLife" in bgolly:
        notes.append(memory_of_bgolly_hashlife(bench, workload))
    times = f"{ours.seconds:.4f}", f"{theirs.seconds:.4f}", f"{ratio:.2f}", workload.target
    memory = f"{ours.mebibytes:.1f}", f"{theirs.mebibytes:.1f}"
    print_row(name, *times, *memory, note="; ".join(filter(None, notes)))


def run_table(bench: Bench, table: Path) -> None:
    print_row("", "hashlife", "bgolly", "", "", "hashlife", "bgolly")
    print_row("workload", "seconds", "seconds", "ratio", "target", "MiB", "MiB")
    ratios: list[float] = []
    for workload in read_table(table):
        bench.row(workload.name, partial(compare, bench, workload, ratios), workload.group)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"\nGeometric mean of {len(ratios)} main rows: {mean:.2f}; least {min(ratios):.2f}")


def run_workloads(bench: Bench) -> None:
    run_table(bench, bench.arguments.table)


def run_held_out(bench: Bench) -> None:
    run_table(bench, ROOT / "tools" / "held-out.tsv")
