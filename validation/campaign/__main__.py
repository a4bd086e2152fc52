"""The accuracy campaign: collects real runs, predicts them, and prints the errors."""

import argparse
import fnmatch
import math
import os
import subprocess
import sys
import time
from pathlib import Path

import collect
import predict
import tables
from cases import Case, all_cases
from results import Results
from tools import Failure


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run accuracy", description=__doc__)
    add = parser.add_argument
    add("cases", nargs="*", default=["*"], metavar="MACHINE/PROGRAM",
        help="which cases, with wildcards, as in '4x100/*' or '*/lammps-*' (default: all)")
    add("--results", type=Path, default=Path("build/accuracy"), metavar="DIRECTORY",
        help="where real runs are kept; those already there are not repeated (%(default)s)")
    add("--stage", choices=["list", "collect", "report"], help="do only this")
    add("--seconds", type=float, default=math.inf, help="start no real run after this long")
    add("--budget", default="10s", metavar="TIME", help="of each calibration (%(default)s)")
    add("--held-out", action="store_true", help="also report the third that is kept out of sight")
    add("--no-smpi", action="store_true", help="leave SMPI out")
    add("--json", action="store_true", help="print one JSON object instead of the tables")
    add("--within", help=argparse.SUPPRESS)
    return parser.parse_args()


def select(patterns: list[str]) -> list[Case]:
    names = [case.name for case in all_cases()]
    for pattern in patterns:
        if not fnmatch.filter(names, pattern):
            raise Failure(f"no case is called '{pattern}'\n  fix: see them with --stage list")
    return [case for case in all_cases()
            if any(fnmatch.fnmatch(case.name, pattern) for pattern in patterns)]


def collect_all(cases: list[Case], results: Results, arguments: argparse.Namespace) -> None:
    """Starts this program again within each machine that has runs to do."""
    deadline = time.time() + arguments.seconds
    for machine in dict.fromkeys(step.machine for step in collect.missing_steps(cases, results)):
        if time.time() < deadline:
            again = [sys.executable, *sys.argv, "--within", machine.name,
                     f"--seconds={deadline - time.time()}"]
            if subprocess.run([*machine.enclosure(), *again], check=False).returncode != 0:
                raise Failure(f"the runs on {machine.name} failed")
    if left := len(collect.missing_steps(cases, results)):
        print(f"{left} runs are left; the same command goes on with them", file=sys.stderr)


def main() -> None:
    arguments = parse_arguments()
    os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
    cases = select(arguments.cases)
    results = Results(arguments.results.resolve())
    if arguments.within:
        steps = [step for step in collect.missing_steps(cases, results)
                 if step.machine.name == arguments.within]
        collect.take(steps, results, arguments.budget, time.time() + arguments.seconds)
        return
    if arguments.stage == "list":
        for case in cases:
            print(f"{case.name:30}", *case.program.job(case.machine).command)
    if arguments.stage in (None, "collect"):
        collect_all(cases, results, arguments)
    if arguments.stage in (None, "report"):
        shown = [case for case in cases if arguments.held_out or not case.held_out]
        outcomes = predict.predict_all(shown, results, with_smpi=not arguments.no_smpi)
        print(tables.as_json(outcomes) if arguments.json else tables.as_markdown(outcomes))


try:
    main()
except (Failure, OSError) as failure:
    print(f"accuracy: error: {failure}", file=sys.stderr)
    sys.exit(2)
