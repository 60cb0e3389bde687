"""Writes the made-up studies, and the values from SciPy, pingouin and statsmodels, that the tests
hold `lagfair report` to. Needs pingouin. Usage: reference_statistics.py FOLDER"""

import itertools
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pingouin as pg
from scipy import stats
from statsmodels.stats.anova import AnovaRM

Test = dict[str, Any]
Levels = dict[str, list[Any]]
LATENCY, HELP = {"latency": [0, 60, 120]}, {"help": ["none", "some"]}
# Each design's people, and its factors within and between them.
DESIGNS: dict[str, tuple[int, Levels, Levels]] = {
    "one-way": (14, {"latency": [0, 50, 100, 200]}, {}),
    "ties": (12, LATENCY, {}),
    "many": (60, LATENCY, {}),
    "two-way": (16, LATENCY | HELP, {}),
    "three-way": (9, LATENCY | HELP | {"speed": [1, 2, 5]}, {}),
    "between": (31, {}, LATENCY),
    "between-two-way": (47, {}, LATENCY | HELP),
    "mixed": (21, LATENCY, HELP),
}


def make(name: str, dice: np.random.Generator) -> pd.DataFrame:
    """Groups are unequal, variances grow with latency, and one person of `two-way` lacks a cell."""
    people, within, between = DESIGNS[name]
    groups, rows = list(itertools.product(*between.values())), []
    for person in range(people):
        skill = dice.normal(30, 4)
        for cell in itertools.product(*within.values()):
            row = dict(zip([*within, *between], cell + groups[person % len(groups)], strict=True))
            lag = row["latency"] / 60
            for _ in range(2 if name == "two-way" else 1):
                score = skill - lag * (0.5 if row.get("help") == "some" else 1.3)
                score = round(score + dice.normal(0, 1.5 + lag), 0 if name == "ties" else 4)
                fun = int(np.clip(round(score / 8 + dice.normal(0, 0.8)), 1, 5))
                rows.append({"player": f"p{person}", **row, "score": score, "fun": fun})
    return pd.DataFrame(rows[2:] if name == "two-way" else rows)


def anovas(cells: pd.DataFrame, within: list[str], between: list[str]) -> list[Test]:
    both = " * ".join(within + between)
    if len(within) == 3:
        table = AnovaRM(cells, "score", "player", within).fit().anova_table
        return [
            {"test": "rm_anova", "effect": effect.replace(":", " * "), "f": f, "df": df, "p": p}
            for effect, (f, *df, p) in table.iterrows()
        ]
    if within and between:
        kind, table = "mixed_anova", pg.mixed_anova(cells, "score", within[0], "player", between[0])
    elif within:
        kind, table = "rm_anova", pg.rm_anova(cells, "score", within, "player", correction=True)
    else:
        kind, table = "anova", pg.anova(cells, "score", between, ss_type=2)
    keys = {"F": "f", "p_unc": "p", "np2": "partial_eta_squared", "ng2": "generalized_eta_squared"}
    # In a mixed design, pingouin takes epsilon from the whole covariance and not the pooled one.
    if not between:
        keys |= {"eps": "epsilon", "p_GG_corr": "p_corrected", "p_spher": "mauchly_p"}
    return [
        {"test": kind, "effect": both if row["Source"] == "Interaction" else row["Source"]}
        | {ours: row[theirs] for theirs, ours in keys.items() if theirs in row}
        for _, row in table.dropna(subset="F").iterrows()
    ]


def comparisons(cells: pd.DataFrame, factor: str, is_within: bool) -> list[Test]:
    wide = cells.pivot_table(index="player", columns=factor, values="score").round(10)
    found: dict[str, list[Test]] = {}
    for a, b in itertools.combinations(wide.columns, 2):
        first, second = wide[a].dropna(), wide[b].dropna()
        pair = {"effect": factor, "a": str(a), "b": str(b), "at": None}
        size = pg.compute_effsize(second, first, paired=is_within, eftype="hedges")
        if is_within:
            kind, t = "paired_t", stats.ttest_rel(second, first)
            ranks = stats.wilcoxon((second - first).round(10))
            on_ranks = {"test": "wilcoxon", "w": ranks.statistic, "p": ranks.pvalue}
            found.setdefault("wilcoxon", []).append(pair | on_ranks)
        else:
            kind, t = "welch_t", stats.ttest_ind(second, first, equal_var=False)
        on_means = {"test": kind, "t": t.statistic, "df": t.df, "p": t.pvalue, "hedges_g": size}
        found.setdefault(kind, []).append(pair | on_means)
    tests = [
        test | {"p_holm": p}
        for family in found.values()
        for test, p in zip(family, pg.multicomp([each["p"] for each in family])[1], strict=True)
    ]
    if is_within and len(wide.columns) > 2:
        chi_square, p = stats.friedmanchisquare(*wide.to_numpy().T)
        test = {"test": "friedman", "effect": factor, "chi_square": chi_square, "p": p}
        tests.append(test | {"kendall_w": pg.friedman(wide)["W"].iloc[0]})
    return tests


def reference(name: str, rounds: pd.DataFrame) -> Test:
    within, between = (list(levels) for levels in DESIGNS[name][1:])
    cells = rounds.groupby(["player", *within, *between], as_index=False).mean()
    counts = cells.groupby("player")["score"].transform("size")
    complete = cells[counts == counts.max()].copy()
    tests = anovas(complete, within, between)
    for factor in within + between:
        tests += comparisons(complete, factor, factor in within)
    if within:
        found = pg.rm_corr(cells, "score", "fun", "player").iloc[0]
        rating = {"test": "rm_correlation", "r": found["r"], "p": found["pval"]}
    else:
        r, p = stats.pearsonr(cells["score"], cells["fun"])
        rating = {"test": "correlation", "r": r, "p": p}
    first = next(iter(cells.groupby(within + between)))[1]["score"]
    low, high = stats.t.interval(0.9, len(first) - 1, first.mean(), first.sem())
    mean = {"value": first.mean(), "low": low, "high": high}
    return {"by": ",".join(within + between), "tests": tests, "rating": rating, "mean": mean}


def main() -> None:
    folder, dice, lines = Path(sys.argv[1]), np.random.default_rng(1), []
    for name in DESIGNS:
        rounds = make(name, dice)
        rounds.to_csv(folder / f"{name}.csv", index=False)
        lines.append(json.dumps({"design": name} | reference(name, rounds), default=float) + "\n")
    (folder / "values.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
