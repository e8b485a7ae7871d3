"""The benchmark's figures as text."""

from typing import Any


def contest(job: str, figures: dict[str, dict[str, Any]], ratio: float | None) -> str:
    lines = [f"{job:<22}{'episodes/s':>10}{'least-most':>12}{'compile':>8}{'GB':>5}"]
    for name, row in figures.items():
        least, most = row["spread"]
        lines.append(
            f"  {name:<20}{row['episodes_per_second']:>10.3f}{f'{least:.3f}-{most:.3f}':>12}"
            f"{row['compile_seconds']:>6.0f} s{row['peak_bytes'] / 1e9:>5.1f}  {row['evidence']}"
        )
    verdict = f"{ratio:.2f} times the fastest peer" if ratio else "no ratio: the work differed"
    return "\n".join([*map(str.rstrip, lines), f"  {verdict}\n"])


def growth(job: str, unit: str, by_size: dict[int, dict[str, Any]]) -> str:
    lines = [f"{job:<16}{'seconds':>8}{'compile s':>10}{'GB':>6}"]
    for size, row in by_size.items():
        share = f"  {row['device_share']:.0%} on the device" if "device_share" in row else ""
        lines.append(
            f"  {f'{size} {unit}':<14}{row['seconds']:>8.0f}{row['compile_seconds']:>10.0f}"
            f"{row['peak_bytes'] / 1e9:>6.1f}{share}"
        )
    small, large = by_size.values()
    time, memory = (large[key] / small[key] for key in ("seconds", "peak_bytes"))
    verdict = f"time grows {time:.1f} times, and memory {memory:.2f} times"
    if (rate := "replies_per_second") in small:
        verdict = f"{large[rate] / small[rate]:.1f} times as many replies a second"
    return "\n".join([*lines, f"  {verdict}\n"])


_COLUMNS = "{:<16}{:>7}{:>10}{:>17}{:>17}{:>17}"
COMPILED_HEADING = _COLUMNS.format(
    "", "tokens", "attention", "temporary GB", "collectives GB", "roofline ms"
)
COMPILED_KEY = """\
All are estimates, for one device. In brackets: what --dry_run plans, the least
that the layout must move, and the bound that the card's peaks set. Training is
one micro-batch, with LoRA on a single card; prefill is one layer; decode is one
step with all slots in use."""


def compiled(name: str, row: dict[str, Any]) -> str:
    def beside(key: str, other: str, unit: float) -> str:
        shown = f"{row[key] / unit:.1f}"
        return f"{shown} ({row[other] / unit:.1f})" if row.get(other) else shown

    return _COLUMNS.format(
        name,
        row["tokens"],
        row["attention"],
        beside("temp_bytes", "planned_temp_bytes", 1e9),
        beside("collective_bytes", "least_collective_bytes", 1e9),
        beside("roofline_seconds", "bound_seconds", 1e-3),
    )
