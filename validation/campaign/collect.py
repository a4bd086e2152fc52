"""The first stage: real runs. Each step leaves its result whole or not at all."""

import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cases import Case
from machines import Machine
from results import Results
from tools import installed, output_of


@dataclass(frozen=True)
class Step:
    machine: Machine
    result: Path
    case: Case | None = None  # None for the calibration.
    recorded: bool = False


def steps_of(cases: list[Case], results: Results) -> Iterator[Step]:
    """Runs and recordings take turns, so that a machine's slow minute falls on both."""
    for machine in dict.fromkeys(case.machine for case in cases):
        yield Step(machine, results.samples(machine))
    for case in cases:
        for index in range(case.runs):
            yield Step(case.machine, results.run(case, index), case)
            for machine in case.recording_machines() if index < case.recordings else []:
                yield Step(machine, results.trace(case, machine, index), case, recorded=True)


def missing_steps(cases: list[Case], results: Results) -> list[Step]:
    unique = {step.result: step for step in steps_of(cases, results)}
    return [step for step in unique.values() if not step.result.exists()]


def produce(step: Step, scratch: Path, budget: str) -> Path:
    launcher = step.machine.launcher()
    if step.case is None:
        output_of(["gapsim", "calibrate", "-o", "machine.yaml", "--budget", budget, "--",
                   *launcher], scratch)
        return scratch / "machine.samples.csv"

    job = step.case.program.job(step.case.machine)
    for name, text in job.files.items():
        (scratch / name).write_text(text)
    command = [str(installed(job.command[0])), *job.command[1:]]
    result = scratch / "result"
    if step.recorded:
        output_of(["gapsim", "capture", "-o", result, "--", *launcher, *command], scratch)
    else:
        stopwatch = installed("gapsim").parent.parent / "lib/libgapsim_stopwatch.so"
        # Open MPI's first message to a peer can wait 10 ms for a connection: much of a short run.
        output_of([*launcher, "--mca", "mpi_preconnect_mpi", "1", "-x", f"LD_PRELOAD={stopwatch}",
                   "-x", f"GAPSIM_STOPWATCH={result}", *command], scratch)
    return result


def take(steps: list[Step], results: Results, budget: str, deadline: float) -> None:
    """Must be called within the enclosure of the steps' machine."""
    for step in steps:
        start = time.time()
        if start > deadline:
            return
        step.result.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=results.root) as scratch:
            produce(step, Path(scratch), budget).rename(step.result)
        print(f"{step.result.relative_to(results.root)}: {time.time() - start:.1f} s",
              file=sys.stderr)
