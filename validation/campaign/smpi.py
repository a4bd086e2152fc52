"""SimGrid's SMPI, tuned: Open MPI's choice of collectives, no correction factors, and the
calibrated latency, bandwidth and eager limit.

`smpi/async-small-thresh` stays at its default. Raised to the eager limit it starts all of a
sender's messages at once, which makes a pipeline such as the sweep 70% too slow."""

import re
import subprocess
import tempfile
from pathlib import Path

from calibration import Calibration
from tools import installed, output_of

# Its replay of some long runs of small messages has not ended after minutes.
PATIENCE = "5s"

PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="all" routing="Full">
{}
</zone></platform>
"""


def platform_xml(calibration: Calibration) -> str:
    machine = calibration.machine
    nodes = range(machine.ranks)

    def link(name: str, rate: float, latency: float) -> str:
        return (f'<link id="{name}" bandwidth="{rate}Bps" latency="{latency}s" '
                'sharing_policy="SPLITDUPLEX"/>')

    def hop(name: str, up: bool) -> str:
        return f'<link_ctn id="{name}" direction="{"UP" if up else "DOWN"}"/>'

    def route(source: int, target: int) -> str:
        crosses = machine.uplink_mbits and 2 * source < machine.ranks <= 2 * target
        return (f'<route src="n{source}" dst="n{target}">{hop(f"l{source}", True)}'
                f'{hop("uplink", True) if crosses else ""}{hop(f"l{target}", False)}</route>')

    lines = [f'<host id="n{node}" speed="1Gf"/>' for node in nodes]
    lines += [link(f"l{node}", calibration.bytes_per_second, calibration.one_way_seconds / 2)
              for node in nodes]
    if machine.uplink_mbits:
        lines.append(link("uplink", machine.uplink_bytes_per_second, 0))
    lines += [route(source, target) for target in nodes for source in range(target)]
    return PLATFORM.format("\n".join(lines))


def predict(trace: Path, calibration: Calibration) -> float | None:
    """None if SMPI cannot replay the trace, or not in time."""
    settings = {"smpi/coll-selector": "ompi", "smpi/bw-factor": "0:1", "smpi/lat-factor": "0:1",
                "smpi/send-is-detached-thresh": calibration.eager_limit + 1,
                "surf/precision": 1e-12}
    with tempfile.TemporaryDirectory() as scratch:
        ranks = calibration.machine.ranks
        Path(scratch, "platform.xml").write_text(platform_xml(calibration))
        Path(scratch, "hosts").write_text("".join(f"n{node}\n" for node in range(ranks)))
        output_of(["gapsim", "convert", trace, "--to", "ti", "-o", "replay",
                   "--platform", calibration.platform], Path(scratch))
        done = subprocess.run(
            ["timeout", PATIENCE, str(installed("smpirun")),
             "-np", str(ranks), "-platform", "platform.xml",
             "-hostfile", "hosts", *(f"--cfg={key}:{value}" for key, value in settings.items()),
             "-replay", "replay/index.txt"],
            cwd=scratch, capture_output=True, text=True, check=False)
    found = re.search(r"Simulation time (\S+)", done.stderr)
    return float(found[1]) if found else None
