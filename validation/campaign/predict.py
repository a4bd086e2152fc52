"""The second stage: predictions from the kept traces and samples. It makes no real run."""

import json
import os
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import smpi
from calibration import Calibration, fit
from cases import Case
from machines import Machine
from outcome import Outcome
from results import Results
from tools import Failure, output_of

FREE_NETWORK = Path(__file__).with_name("free-network.yaml")


def simulate(trace: Path, options: list[str]) -> float:
    answer = json.loads(output_of(["gapsim", "simulate", "--json", *options, trace]))
    return float(answer["predicted_seconds"])


def smpi_seconds(trace: Path, calibration: Calibration) -> float | None:
    """SMPI takes far longer than the rest, so its answers are kept with their inputs."""
    kept = trace.with_name(f"{trace.name}-smpi-{calibration.machine.name}.json")
    inputs = [smpi.platform_xml(calibration), calibration.eager_limit, trace.stat().st_mtime]
    if not kept.exists() or json.loads(kept.read_text())["inputs"] != inputs:
        kept.write_text(json.dumps({"inputs": inputs, "seconds": smpi.predict(trace, calibration)}))
    seconds: float | None = json.loads(kept.read_text())["seconds"]
    return seconds


def predictions(traces: list[Path], calibration: Calibration, with_smpi: bool) -> dict[str, float]:
    """Each predictor's median over the recordings."""
    predictors = {"gapsim": calibration.options(),
                  "loggp": [*calibration.options(), "--network", "loggp"],
                  "free": ["--platform", str(FREE_NETWORK), "--network", "loggp", "--map", "block"]}
    times = {name: [simulate(trace, options) for trace in traces]
             for name, options in predictors.items()}
    if with_smpi:
        answers = (smpi_seconds(trace, calibration) for trace in traces)
        times["smpi"] = [seconds for seconds in answers if seconds is not None]
    return {name: statistics.median(seconds) for name, seconds in times.items() if seconds}


def predict_all(cases: list[Case], results: Results, with_smpi: bool) -> list[Outcome]:
    """Leaves out the cases whose runs have not been collected."""
    questions = [(case, machine) for case in cases for machine in case.recording_machines()
                 if results.samples(case.machine).exists() and results.seconds(case)
                 and results.traces(case, machine)]
    if not questions:
        raise Failure(f"{results.root} holds no runs of these cases\n"
                      "  fix: collect them with --stage collect, and ask for --held-out ones")
    calibrations = {machine: fit(machine, results)
                    for machine in {case.machine for case, _ in questions}}

    def answer(question: tuple[Case, Machine]) -> Outcome:
        case, recorded_on = question
        traces = results.traces(case, recorded_on)
        return Outcome(case, recorded_on != case.machine, results.seconds(case),
                       predictions(traces, calibrations[case.machine], with_smpi))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(answer, questions))
