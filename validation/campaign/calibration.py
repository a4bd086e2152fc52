"""A machine's platform, fitted from its calibration samples and nothing else."""

import json
from dataclasses import dataclass
from pathlib import Path

from machines import Machine
from results import Results
from tools import output_of


@dataclass(frozen=True)
class Calibration:
    machine: Machine
    platform: Path
    one_way_seconds: float
    bytes_per_second: float
    eager_limit: int

    def options(self) -> list[str]:
        """The uplink is stated, as a user would state it from its data sheet."""
        options = ["--platform", str(self.platform)]
        if self.machine.uplink_mbits:
            for setting in ("kind=switches", "count=2",
                            f"uplink={self.machine.uplink_bytes_per_second:.0f}B/s"):
                options += ["--set", f"topology.{setting}"]
        return options


def fit(machine: Machine, results: Results) -> Calibration:
    samples = results.samples(machine)
    platform = samples.with_name("platform.yaml")
    answer = json.loads(
        output_of(["gapsim", "calibrate", "--from", samples, "-o", platform, "--json"]))
    link = answer["between_nodes" if machine.mbits else "within_node"]
    return Calibration(machine, platform, link["one_way_seconds"], link["bytes_per_second"],
                       link["eager_limit_bytes"] or 1 << 30)
