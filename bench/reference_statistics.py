"""Writes the reference data that the tests of `lagfair report` compare its statistics with.

For each made-up study it writes a CSV file of rounds, and a line of `values.jsonl` with the results
from SciPy, pingouin and statsmodels. Needs pingouin.

Usage: reference_statistics.py FOLDER
"""

import itertools
import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pingouin as pg
from scipy import stats
from statsmodels.stats.anova import AnovaRM

# The result of one statistical test, under the keys that `lagfair report --json` uses.
Test = dict[str, Any]
# Each factor's name, and its levels.
Factors = dict[str, list[Any]]


class Design(NamedTuple):
    """A made-up study."""

    people: int
    # Each person plays every level of these factors.
    within: Factors
    # Each person plays only one level of these.
    between: Factors


LATENCY = {"latency": [0, 60, 120]}
HELP = {"help": ["none", "some"]}
DESIGNS = {
    "one-way": Design(14, within={"latency": [0, 50, 100, 200]}, between={}),
    "ties": Design(12, within=LATENCY, between={}),
    "many": Design(60, within=LATENCY, between={}),
    "two-way": Design(16, within=LATENCY | HELP, between={}),
    "three-way": Design(9, within=LATENCY | HELP | {"speed": [1, 2, 5]}, between={}),
    "between": Design(31, within={}, between=LATENCY),
    "between-two-way": Design(47, within={}, between=LATENCY | HELP),
    "mixed": Design(21, within=LATENCY, between=HELP),
}


def make_rounds(name: str, rng: np.random.Generator) -> pd.DataFrame:
    """Returns the rounds of one design, with the flaws that real data has.

    Groups can be unequal, and variances grow with latency. In `ties` the scores are whole numbers.
    In `two-way` each condition is played twice, and the first person misses one condition.
    """
    people, within, between = DESIGNS[name]
    repeats = 2 if name == "two-way" else 1
    decimals = 0 if name == "ties" else 4
    groups = list(itertools.product(*between.values()))
    rows = []
    for person in range(people):
        skill = rng.normal(30, 4)
        group = groups[person % len(groups)]
        for cell in itertools.product(*within.values()):
            condition = dict(zip([*within, *between], cell + group, strict=True))
            harm = condition["latency"] / 60
            mean = skill - harm * (0.5 if condition.get("help") == "some" else 1.3)
            for _ in range(repeats):
                score = round(mean + rng.normal(0, 1.5 + harm), decimals)
                fun = int(np.clip(round(score / 8 + rng.normal(0, 0.8)), 1, 5))
                rows.append({"player": f"p{person}", **condition, "score": score, "fun": fun})
    if name == "two-way":
        rows = rows[repeats:]
    return pd.DataFrame(rows)


def anovas(cells: pd.DataFrame, within: list[str], between: list[str]) -> list[Test]:
    """Returns each effect of the analysis of variance that suits the design."""
    # pingouin handles at most two factors within people.
    if len(within) == 3:
        table = AnovaRM(cells, "score", "player", within).fit().anova_table
        return [
            {"test": "rm_anova", "effect": effect.replace(":", " * "), "f": f, "df": df, "p": p}
            for effect, (f, *df, p) in table.iterrows()
        ]
    if within and between:
        kind = "mixed_anova"
        table = pg.mixed_anova(cells, "score", within[0], "player", between[0])
    elif within:
        kind = "rm_anova"
        table = pg.rm_anova(cells, "score", within, "player", correction=True)
    else:
        kind = "anova"
        table = pg.anova(cells, "score", between, ss_type=2)
    # These are pingouin's columns, and Lagfair's keys for them.
    keys = {"F": "f", "p_unc": "p", "np2": "partial_eta_squared", "ng2": "generalized_eta_squared"}
    # In a mixed design, pingouin takes epsilon from the whole covariance and not the pooled one.
    if not between:
        keys |= {"eps": "epsilon", "p_GG_corr": "p_corrected", "p_spher": "mauchly_p"}
    tests = []
    for _, row in table.dropna(subset="F").iterrows():
        effect = " * ".join(within + between) if row["Source"] == "Interaction" else row["Source"]
        values = {key: row[column] for column, key in keys.items() if column in row}
        tests.append({"test": kind, "effect": effect} | values)
    return tests


def comparisons(cells: pd.DataFrame, factor: str, is_within: bool) -> list[Test]:
    """Returns the tests of each pair of a factor's levels, and Friedman's test where it applies."""
    # Rounding keeps floating-point error from breaking ties.
    wide = cells.pivot_table(index="player", columns=factor, values="score").round(10)
    # Holm's correction is applied to each kind of test separately.
    families: dict[str, list[Test]] = {}
    for a, b in itertools.combinations(wide.columns, 2):
        first = wide[a].dropna()
        second = wide[b].dropna()
        pair = {"effect": factor, "a": str(a), "b": str(b), "at": None}
        size = pg.compute_effsize(second, first, paired=is_within, eftype="hedges")
        if is_within:
            kind = "paired_t"
            t = stats.ttest_rel(second, first)
            ranks = stats.wilcoxon((second - first).round(10))
            on_ranks = {"test": "wilcoxon", "w": ranks.statistic, "p": ranks.pvalue}
            families.setdefault("wilcoxon", []).append(pair | on_ranks)
        else:
            kind = "welch_t"
            t = stats.ttest_ind(second, first, equal_var=False)
        on_means = {"test": kind, "t": t.statistic, "df": t.df, "p": t.pvalue, "hedges_g": size}
        families.setdefault(kind, []).append(pair | on_means)
    tests = []
    for family in families.values():
        _, corrected = pg.multicomp([test["p"] for test in family])
        for test, p in zip(family, corrected, strict=True):
            tests.append(test | {"p_holm": p})
    if is_within and len(wide.columns) > 2:
        chi_square, p = stats.friedmanchisquare(*wide.to_numpy().T)
        test = {"test": "friedman", "effect": factor, "chi_square": chi_square, "p": p}
        tests.append(test | {"kendall_w": pg.friedman(wide)["W"].iloc[0]})
    return tests


def reference_values(name: str, rounds: pd.DataFrame) -> dict[str, Any]:
    """Returns a design's tests, the correlation of score with fun, and the first condition's mean."""
    within = list(DESIGNS[name].within)
    between = list(DESIGNS[name].between)
    cells = rounds.groupby(["player", *within, *between], as_index=False).mean()
    # The tests leave out anyone who misses a condition.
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
    _, first_condition = next(iter(cells.groupby(within + between)))
    first = first_condition["score"]
    low, high = stats.t.interval(0.9, len(first) - 1, first.mean(), first.sem())
    mean = {"value": first.mean(), "low": low, "high": high}
    return {"by": ",".join(within + between), "tests": tests, "rating": rating, "mean": mean}


def main() -> None:
    folder = Path(sys.argv[1])
    rng = np.random.default_rng(1)
    lines = []
    for name in DESIGNS:
        rounds = make_rounds(name, rng)
        rounds.to_csv(folder / f"{name}.csv", index=False)
        values = {"design": name} | reference_values(name, rounds)
        lines.append(json.dumps(values, default=float) + "\n")
    (folder / "values.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
