"""The programs of the campaign, each sized to run for a few tenths of a second."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from machines import MACHINES, Machine

LAMMPS_EXAMPLES = Path("/usr/share/lammps/examples")
HPCC_INPUT = Path("/usr/share/doc/hpcc/examples/_hpccinf.txt")


@dataclass(frozen=True)
class Job:
    command: list[str]
    files: dict[str, str] = field(default_factory=dict)  # Written where the command runs.


@dataclass(frozen=True)
class Program:
    name: str
    job: Callable[[Machine], Job]
    is_application: bool = False
    runs_on: Callable[[Machine], bool] = lambda machine: True


@dataclass(frozen=True)
class Case:
    program: Program
    machine: Machine
    held_out: bool

    @property
    def name(self) -> str:
        return f"{self.machine.name}/{self.program.name}"

    @property
    def target(self) -> float:
        """The largest acceptable error."""
        return 0.05 if self.program.is_application else 0.10

    @property
    def runs(self) -> int:
        return 5 if self.program.is_application else 3

    @property
    def recordings(self) -> int:
        """A recording's computation is as noisy as a run's."""
        return 3 if self.program.is_application and self.machine.ranks == 2 else 1

    def recording_machines(self) -> list[Machine]:
        """A pattern does not compute, so one recording in shared memory serves every machine."""
        if not self.program.is_application:
            return [Machine(self.machine.ranks)]
        return [machine for machine in (self.machine, self.machine.other)
                if self.program.runs_on(machine)]


def sweep(k_block: int, angle_block: int) -> Program:
    def job(machine: Machine) -> Job:
        grid = "64x64x128" if machine.ranks == 2 else "32x32x128"
        return Job(["gapsim-sweep", "--grid", grid, "--k-block", str(k_block),
                    "--angle-block", str(angle_block), "--tolerance", "0",
                    "--iterations", "1" if machine.mbits else "6"])

    return Program(f"sweep-k{k_block}a{angle_block}", job, True)


def lammps(example: str, steps: int, steps_on_wire: dict[int, int]) -> Program:
    def job(machine: Machine) -> Job:
        script = (LAMMPS_EXAMPLES / example / f"in.{example}").read_text()
        length = steps_on_wire[machine.ranks] if machine.mbits else steps
        return Job(["lmp", "-in", "in", "-log", "none", "-screen", "none"],
                   {"in": re.sub(r"(?m)^run\s+\d+", f"run {length}", script)})

    return Program(f"lammps-{example}", job, True,
                   lambda machine: machine.ranks in steps_on_wire)


def hpcc(machine: Machine) -> Job:
    text = HPCC_INPUT.read_text()
    for key, value in {"Ns": 500, "Ps": 1, "Qs": machine.ranks}.items():
        text = re.sub(rf"(?m)^\d+(\s+{key})$", rf"{value}\1", text)
    return Job(["hpcc"], {"hpccinf.txt": text})


def pattern(name: str, large: bool, blocks: Callable[[int], float]) -> Program:
    """`blocks` says roughly how many messages a round puts through a rank's link."""

    def job(machine: Machine) -> Job:
        # Open MPI's eager limit is 4 KiB in shared memory and 64 KiB over TCP.
        if machine.mbits:
            # Allreduce sends halves.
            size = (160 if name == "allreduce" else 80) << 10 if large else 16 << 10
            messages = (4 << 20) / machine.ranks / size
        else:
            size, messages = (128 << 10, 16_000) if large else (1 << 10, 200_000)
        rounds = max(round(messages / blocks(machine.ranks)), 1)
        return Job(["gapsim-pattern", name, str(size), str(rounds)])

    return Program(f"{name}-{'large' if large else 'small'}", job)


def tiny_allreduce(machine: Machine) -> Job:
    return Job(["gapsim-pattern", "allreduce", "8", "10000" if machine.mbits else "400000"])


def peers(ranks: int) -> float:
    return ranks - 1


COLLECTIVES: dict[str, Callable[[int], float]] = {
    "bcast": lambda ranks: ranks / 2,
    "reduce": lambda ranks: ranks / 2,
    "allreduce": lambda ranks: ranks / 2,
    "allgather": peers,
    "alltoall": peers,
}

# The test bed's nodes share two cores, so what the processor bounds stays on two ranks.
PROGRAMS = [
    sweep(4, 3),
    sweep(16, 6),
    sweep(128, 6),
    lammps("melt", 250, {2: 25, 4: 12, 8: 8}),
    lammps("crack", 1000, {2: 300}),
    Program("hpcc", hpcc, True, lambda machine: not machine.mbits),
    pattern("halo", False, lambda ranks: min(ranks, 4)),
    pattern("halo", True, lambda ranks: min(ranks, 4)),
    pattern("incast", True, peers),
    pattern("transpose", True, peers),
    pattern("workers", False, lambda ranks: 2 * peers(ranks)),
    *(pattern(name, large, blocks)
      for name, blocks in COLLECTIVES.items() for large in (False, True)),
    Program("allreduce-8B", tiny_allreduce, runs_on=lambda machine: machine.ranks == 2),
]


def all_cases() -> Iterator[Case]:
    """Every third diagonal of the table of programs and machines is held out."""
    for column, machine in enumerate(MACHINES):
        for row, program in enumerate(PROGRAMS):
            if program.runs_on(machine):
                yield Case(program, machine, held_out=(row + column) % 3 == 2)
