"""Where real runs are kept."""

from dataclasses import dataclass
from pathlib import Path

from cases import Case
from machines import Machine


@dataclass(frozen=True)
class Results:
    root: Path

    def samples(self, machine: Machine) -> Path:
        return self.root / machine.name / "samples.csv"

    def run(self, case: Case, index: int) -> Path:
        return self.root / case.name / f"run-{index}.txt"

    def trace(self, case: Case, recorded_on: Machine, index: int) -> Path:
        """Test beds of one size run the same jobs, and so share the recordings made elsewhere."""
        sized_for = "wire" if case.machine.mbits else "memory"
        return self.root / recorded_on.name / case.program.name / f"trace-{sized_for}-{index}"

    def traces(self, case: Case, recorded_on: Machine) -> list[Path]:
        paths = (self.trace(case, recorded_on, index) for index in range(case.recordings))
        return [path for path in paths if path.exists()]

    def seconds(self, case: Case) -> list[float]:
        """Each run, from the last return of MPI_Init to the last entry into MPI_Finalize."""
        times = []
        for path in sorted((self.root / case.name).glob("run-*.txt")):
            stamps = [float(word) for word in path.read_text().split()]
            times.append(max(stamps[1::2]) - max(stamps[0::2]))
        return times
