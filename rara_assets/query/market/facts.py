"""XBRL facts: for each period, the value in the latest financial statements that were known."""

from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from rara_assets.contracts.errors import suggest
from rara_assets.contracts.tables import AVAILABLE_AT, LINEAGE, LINEAGE_FIELDS, Column, Kind
from rara_assets.providers.sec.spec import FACTS
from rara_assets.query.market.clocks import Days
from rara_assets.query.market.companies import ciks_of, labelled
from rara_assets.query.market.reading import AS_OF, Reading
from rara_assets.query.market.spellings import Names, chosen, listed

PERIODS = ("instant", "quarter", "year_to_date", "year", "other")
PERIOD = Column("period", Kind.TEXT, "One of PERIODS, by the dates.")
_COLUMNS = (*FACTS.fields, PERIOD, AVAILABLE_AT, *LINEAGE)
_ORDER = ("cik", "taxonomy", "concept", "unit", "period_end", "period_start")
_OF_FILING = (
    *("cik", "taxonomy", "accession", "fy", "fp", "form", "filed"),
    *("available_at", "available_until", "released_at", "is_statement", *LINEAGE_FIELDS),
)
_COMPANIES_AT_ONCE = 10
_CONCEPTS_AT_ONCE = 250  # counting each company's apart
# The index goes by company, taxonomy and concept. This hops through it for the first two, and with those
# named, a concept is probed for. A second index would slow every load.
_GROUPS = """
    WITH RECURSIVE held (cik, taxonomy) AS (
        SELECT cik COLLATE "C", '' COLLATE "C" FROM unnest(coalesce(%(ciks)s::text[], '{{""}}')) cik
        UNION ALL
        SELECT next.* FROM held, LATERAL (
            SELECT cik, taxonomy FROM {0} f WHERE (f.cik, f.taxonomy) > (held.cik, held.taxonomy)
            ORDER BY 1, 2 LIMIT 1
        ) next WHERE %(ciks)s::text[] IS NULL OR next.cik = held.cik
    ) SELECT * FROM held WHERE taxonomy <> ''
"""


def read_facts(
    reading: Reading,
    names: Names | None,
    concepts: Names | None,
    days: Days,
    period: str | None = None,
    unit: str | None = None,
) -> pl.DataFrame:
    reading.check_settled("sec")
    ciks = None if names is None else ciks_of(reading, listed(names))
    wanted = None if concepts is None else listed(concepts)
    found = select_facts(
        reading,
        _COLUMNS,
        f"facts_as_of{AS_OF}",
        None if ciks is None else list(ciks.values()),
        wanted,
        """period_end BETWEEN %(first)s AND %(last)s
           AND (%(period)s::text IS NULL OR period_kind(period_start, period_end) = %(period)s)
           AND (%(unit)s::text IS NULL OR lower(unit) = lower(%(unit)s))""",
        period=period and chosen(period, PERIODS, "period"),
        unit=unit,
        **vars(days),
    )
    if ciks is None:
        return found
    lacking = (
        f"This home has no such facts of {{}}{days}{reading.limits}. If there are any, "
        "add the company to [sec] companies and run `rara sync sec`."
    )
    return labelled(reading, found, ciks, "cik", lacking)


def is_concept(spelling: str) -> pl.Expr:
    """`Revenues` in any taxonomy, or `us-gaap:Revenues`."""
    taxonomy, _, concept = spelling.rpartition(":")
    return (pl.col("concept") == concept) & (pl.col("taxonomy") == taxonomy.lower() if taxonomy else True)


def select_facts(
    reading: Reading,
    columns: Sequence[Column],
    relation: str,
    ciks: list[str] | None,
    concepts: Sequence[str] | None,
    condition: str,
    **parameters: object,
) -> pl.DataFrame:
    """By company, concept and period. Concepts that find nothing are reported."""
    tests = "cik = ANY(%(ciks)s)"
    taxonomies = _taxonomies(reading, ciks) if ciks is None or concepts is not None else {}
    companies, step = sorted(set(taxonomies or ciks or ())), _COMPANIES_AT_ONCE
    if concepts is not None:
        tests += " AND taxonomy = ANY(%(taxonomies)s) AND concept = ANY(%(concepts)s)"
        parameters["taxonomies"] = sorted(set().union(*taxonomies.values()))
        parameters["concepts"] = [each.rpartition(":")[2] for each in concepts]
        step = max(step, _CONCEPTS_AT_ONCE // max(len(concepts), 1))
    found = reading.select_in_parts(
        columns,
        f"{relation} WHERE {tests} AND {condition}",
        [parameters | {"ciks": companies[first : first + step]} for first in range(0, len(companies), step)],
        shared=_OF_FILING,
        order=_ORDER,
    )
    if not concepts:
        return found
    held = found.select("taxonomy", "concept").unique()
    if ciks != [] and (lacking := [each for each in concepts if held.filter(is_concept(each)).is_empty()]):
        offer = _nearest(reading, lacking[0].rpartition(":")[2], companies)
        reading.report(lacking, f"No fact that was asked for has the concept {{}}{reading.limits}.{offer}")
    return found.filter(pl.any_horizontal(map(is_concept, concepts)))


def _taxonomies(reading: Reading, ciks: list[str] | None) -> dict[str, set[str]]:
    """Those in which each company has, or had, facts."""
    found = defaultdict(set)
    for table in (FACTS.name, FACTS.history_name):
        for cik, taxonomy in reading.connection.execute(_GROUPS.format(table), {"ciks": ciks}):
            found[cik].add(taxonomy)
    return found


def _nearest(reading: Reading, concept: str, ciks: list[str]) -> str:
    """Among the concepts of the first company, which is quick to ask."""
    query = "SELECT DISTINCT concept FROM xbrl_facts WHERE cik = ANY(%s)"
    known = [name for (name,) in reading.connection.execute(query, [ciks[:1]])]
    offer = "" if concept in known else suggest(concept, known)
    return f" {offer}" if offer.endswith("?") else ""
