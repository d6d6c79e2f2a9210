"""The tables of time and memory."""

from collections.abc import Callable
from statistics import median
from typing import Any

from benchmarks.packaged import languages
from benchmarks.results_folder import read_result
from benchmarks.speed import (
    cohort,
    extreme_inputs,
    front_ends,
    scaling,
    scoring,
    side_by_side,
    trimming,
)
from benchmarks.systems.comparing import LARGE, PACKAGED
from benchmarks.systems.peers import MEDSPACY, PEERS, package_of
from benchmarks.tables.markdown import NO_VALUE, from_to, machine, table


def system_title(name: str, version: str) -> str:
    if name not in PEERS:
        return name.capitalize()
    return name.replace(package_of(name), f"{package_of(name)} {version}", 1)


def _ratios(name: str, key: str, systems: dict[str, Any]) -> list[float]:
    """Each repeat is set against medspaCy's of the same round, if it was timed."""
    if MEDSPACY not in systems:
        return []
    pairs = zip(systems[name][key], systems[MEDSPACY][key], strict=True)
    return [rate / theirs for rate, theirs in pairs]


def _median_and_range(ratios: list[float]) -> str:
    if not ratios:
        return NO_VALUE
    lowest, highest = min(ratios), max(ratios)
    if lowest == highest:
        return f"{lowest:.2f}"
    return f"{median(ratios):.2f} ({from_to((lowest, highest), decimals=2)})"


def _speed() -> str:
    result = read_result(side_by_side.RECORD)
    rows = []
    for name, figures in result["systems"].items():
        row = [system_title(name, figures["version"])]
        for key in "words_a_second", "calls_a_second":
            ratios = _ratios(name, key, result["systems"])
            row += [
                f"{median(figures[key]):,.0f}",
                f"**{median(ratios):.1f}**" if ratios else NO_VALUE,
            ]
        rows.append(row)
    header = ["System", "Words a second", "Times medspaCy", "One-sentence calls a second"]
    footer = (
        f"Times medspaCy as it ships. Medians of {len(figures[key])} runs, on one thread. "
        f"{machine(result['hardware'])}."
    )
    return table([*header, "Times medspaCy"], rows, footer)


def _side_by_side(record: str) -> str:
    result = read_result(record)
    rows = []
    for name, figures in result["systems"].items():
        rates = figures["words_a_second"]
        rows.append(
            [
                system_title(name, figures["version"]),
                f"{figures['words']:,}",
                f"**{median(rates):,.0f}** ({min(rates):,.0f} to {max(rates):,.0f})",
                _median_and_range(_ratios(name, "words_a_second", result["systems"])),
                f"{median(figures['first_answer_seconds']):.2f}",
                f"{figures['first_answer_megabytes']:,}",
                f"{figures['peak_megabytes']:,}",
            ]
        )
    header = ["System", "Words", "Words a second", "Times medspaCy", "First answer (s)"]
    footer = f"Medians of {len(rates)} runs, on one thread. {machine(result['hardware'])}."
    return table([*header, "Peak MB, first answer", "Peak MB, all the text"], rows, footer)


def _front_ends() -> str:
    result = read_result(front_ends.RECORD)
    rows = [
        [
            title,
            row["cores"],
            *(f"{rate:,.0f}" if rate else NO_VALUE for rate in row["words_a_second"].values()),
        ]
        for name, title in front_ends.FRONT_ENDS.items()
        for row in sorted(result["rows"], key=lambda row: row["cores"])
        if row["front_end"] == name
    ]
    sizes = "; ".join(
        f"{size['texts']:,} {name} of {size['words'] / size['texts']:.0f} words on average"
        for name, size in result["inputs"].items()
    )
    footer = f"Words a second in one run, start-up apart: {sizes}. {machine(result['hardware'])}."
    return table(["Front end", "Cores", *map(str.capitalize, result["inputs"])], rows, footer)


def _cohort() -> str:
    result = read_result(cohort.RECORD)
    lists = result["lists"]
    rows = []
    for name in lists[0]["seconds"]:
        row = [name.capitalize() if name == PACKAGED else name]
        for timed in (each["seconds"] for each in lists):
            ratio = median(timed[MEDSPACY]) / median(timed[name]) if MEDSPACY in timed else None
            row += [f"{median(timed[name]):.1f}", f"**{ratio:.1f}**" if ratio else NO_VALUE]
        rows.append(row)
    header = [
        cell for each in lists for cell in (f"Seconds, {each['terms']:,} terms", "Times medspaCy")
    ]
    costs = " ".join(
        f"The {each['terms']:,} terms load in {each['loading_seconds']:.2f} s, have "
        f"{each['mentions']:,} mentions, and add {each['added_time']:.0%} to annotating."
        for each in lists
    )
    footer = (
        f"{result['notes']:,} files of {result['words']:,} words in all, on one core. Medians of "
        f"{len(lists[0]['seconds'][PACKAGED])} runs. {machine(result['hardware'])}. {costs}"
    )
    return table(["System", *header], rows, footer)


def _languages() -> str:
    result = read_result(languages.RECORD)
    rows = [
        [name.title(), row["megabytes"], f"{median(row['words_a_second']):,.0f}"]
        + [f"{row['identifying_share']:.1%}"]
        for name, row in result["models"].items()
    ]
    header = ["Packaged model", "MB", "Words a second", "Time on checking the language"]
    return table(header, rows, f"On one thread. {machine(result['hardware'])}.")


def _billion_words() -> str:
    rows = []
    for name, record in (PACKAGED, side_by_side.RECORD), (LARGE, side_by_side.LARGE_RECORD):
        result = read_result(record)
        hours = 1e9 / median(result["systems"][name]["words_a_second"]) / 3600
        processor = machine(result["hardware"])
        rows.append([name.capitalize(), processor, f"{hours:,.0f}", f"{hours / 64:.1f}"])
    return table(["Model", "Processor", "Core-hours", "Hours on 64 cores"], rows)


def _outcome(measured: dict[str, Any]) -> str:
    cell = measured["outcome"]
    if "seconds" in measured:
        cell += f" after {measured['seconds']:.2f} s"
    if "peak_megabytes" in measured:
        cell += f", {measured['peak_megabytes']:,} MB"
    return cell


def _extreme_inputs() -> str:
    result = read_result(extreme_inputs.RECORD)
    rows = [
        [extreme_inputs.INPUTS[name].title, f"{sizes[0]['size']:,}", *map(_outcome, sizes)]
        for name, sizes in result["inputs"].items()
    ]
    footer = f"On one thread. {machine(result['hardware'])}."
    return table(["Input", "N", "At N", "At ten times N"], rows, footer)


def _scaling(record: str) -> str:
    result = read_result(record)
    rows = [
        [row["input"], f"{row['sentences']:,}", f"{row['seconds']:.1f}", row["peak_megabytes"]]
        for row in result["rows"]
    ]
    footer = (
        f"Start-up takes {result['startup_seconds']:.1f} s more. {machine(result['hardware'])}."
    )
    return table(["Input", "Sentences", "Seconds", "Peak memory (MB)"], rows, footer)


def _scoring() -> str:
    result = read_result(scoring.RECORD)
    rows: dict[str, list[str]] = {}
    for run in result["runs"]:
        rows.setdefault(run["suite"], [f"`{run['suite']}`"]).append(f"{run['wall_s']:.2f} s")
    sizes = dict.fromkeys(f"{run['sentences']:,} sentences" for run in result["runs"])
    footer = f"Medians of {result['repeats']} runs. {result['hardware']['processor']}."
    return table(["Suite", *sizes], rows.values(), footer)


def _trimming() -> str:
    result = read_result(trimming.RECORD)
    rows = []
    for row in result["trimmed"]:
        dev = row["dev"]
        counts = (f"{row[key]:,}" for key in ("sentences", "spare", "pieces"))
        changed = f"{dev['changed'] / dev['words']:.2%}"
        longer = f"{dev['pieces_after'] / dev['pieces_before'] - 1:+.2%}"
        rows.append([row["corpus"], *counts, f"{row['bytes'] / 1e6:.0f}", changed, longer])
    header = ["Corpus", "Sentences", "Spare pieces", "Pieces kept", "MB"]
    whole = result["whole"]
    footer = (
        f"MB counts the 8-bit table and the tokenizer. Untrimmed, `{result['encoder']}` has "
        f"{whole['pieces']:,} pieces in {whole['bytes'] / 1e6:.0f} MB."
    )
    return table([*header, "Dev words split otherwise", "Pieces in dev"], rows, footer)


TABLES: dict[str, Callable[[], str]] = {
    "speed": _speed,
    "speed_details": lambda: _side_by_side(side_by_side.RECORD),
    "large_speed": lambda: _side_by_side(side_by_side.LARGE_RECORD),
    "front_ends": _front_ends,
    "cohort": _cohort,
    "language_speed": _languages,
    "billion": _billion_words,
    "extreme_inputs": _extreme_inputs,
    "annotate_scaling": lambda: _scaling(scaling.ARCHIVE_RECORD),
    "export_scaling": lambda: _scaling(scaling.EXPORT_RECORD),
    "scoring_speed": _scoring,
    "trimming": _trimming,
}
