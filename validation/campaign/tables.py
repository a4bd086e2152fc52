"""The campaign's outcomes as Markdown or JSON."""

import json
import statistics
from collections.abc import Iterable

from outcome import Outcome

RIVALS = {"loggp": "`loggp`", "free": "free", "smpi": "SMPI"}
QUESTIONS = {False: "recorded there", True: "recorded elsewhere"}


def table(heading: list[str], rows: Iterable[list[str]]) -> str:
    lines = ("| " + " | ".join(cells) + " |" for cells in rows)
    return "\n".join(["| " + " | ".join(heading) + " |", "|---" * len(heading) + "|", *lines])


def errors(outcomes: list[Outcome], predictor: str) -> list[float]:
    return [abs(one.error(predictor)) for one in outcomes if predictor in one.predicted]


def median_and_worst(outcomes: list[Outcome], predictor: str) -> str:
    sizes = errors(outcomes, predictor)
    return f"{statistics.median(sizes):.1%} / {max(sizes):.1%}" if sizes else ""


def kind_of(one: Outcome) -> str:
    if one.case.program.is_application:
        return f"applications, {QUESTIONS[one.unseen]}"
    return "patterns"


def family_of(one: Outcome) -> str:
    return f"{one.case.machine.ranks} nodes" if one.case.machine.mbits else "shared memory"


def summary(outcomes: list[Outcome]) -> str:
    def row(title: str, group: list[Outcome]) -> list[str]:
        verdicts = [one.verdict for one in group]
        return [title, *(str(verdicts.count(word)) for word in ("met", "in range", "missed")),
                *(median_and_worst(group, name) for name in ("gapsim", *RIVALS))]

    rows = []
    for kind in dict.fromkeys(map(kind_of, outcomes)):
        if group := [one for one in outcomes if one.counts and kind_of(one) == kind]:
            rows.append(row(f"**{kind}**", group))
            rows += [row(family, [one for one in group if family_of(one) == family])
                     for family in dict.fromkeys(map(family_of, group))]
    return table(["median / worst error", "met", "in range", "missed", "gapsim",
                  *RIVALS.values()], rows)


def details(outcomes: list[Outcome]) -> str:
    def row(one: Outcome) -> list[str]:
        notes = [one.verdict] if one.verdict != "met" else []
        notes += [] if one.counts else ["not counted"]
        return [one.case.name, f"{1000 * one.truth:.1f}", f"{one.spread:.1%}",
                *(f"{one.error(name):+.1%}" if name in one.predicted else ""
                  for name in ("gapsim", *RIVALS)), ", ".join(notes)]

    return table(["case", "real, ms", "spread", "gapsim", *RIVALS.values(), ""], map(row, outcomes))


def as_markdown(outcomes: list[Outcome]) -> str:
    parts = []
    for held_out, title in ((False, "Cases in sight"), (True, "Cases held out")):
        group = [one for one in outcomes if one.case.held_out == held_out]
        if group:
            parts += [f"## {title}", summary(group)]
        for unseen, question in QUESTIONS.items():
            if rows := [one for one in group if one.unseen == unseen]:
                parts += [f"### {question.capitalize()}", details(rows)]
    return "\n\n".join(parts)


def as_json(outcomes: list[Outcome]) -> str:
    return json.dumps({"cases": [
        {"case": one.case.name, "application": one.case.program.is_application,
         "held_out": one.case.held_out, "recorded_elsewhere": one.unseen, "counts": one.counts,
         "verdict": one.verdict, "real_seconds": one.real, "predicted_seconds": one.predicted,
         "error_percent": {name: 100 * one.error(name) for name in one.predicted}}
        for one in outcomes]}, indent=1)
