"""The figures as tables and sentences, for the terminal and the report alike."""

from collections.abc import Iterator, Mapping

from ..database.crawl_state import describe_coverage
from ..output.tables import Table
from .figures import Count, Stats, age_order

KEPT = "kept"
_MOST_VALUES = 20


def as_text(stats: Stats) -> str:
    parts = [headline(stats)]
    if len(stats.sources) > 1:
        parts.append(_counts("Sources, counted together below", "source", stats.sources).text())
    if stats.posts:
        parts.append(corpus_table(stats).text())
    parts += [table.text() for table in label_tables(stats)]
    if stats.dropped:
        parts += [_funnel_table(title, rows).text() for title, rows in funnels(stats).items()]
    notes = concentration_notes, association_notes, audit_notes, corpus_notes
    parts.append("\n".join(sentence for find in notes for sentence in find(stats)))
    parts.append("\n".join(coverage_notes(stats)))
    return "\n\n".join(filter(None, parts))


def headline(stats: Stats) -> str:
    authors = (
        f"{stats.authors:,} authors" if stats.authors or not stats.posts else "authors unknown"
    )
    return (
        f"{', '.join(stats.sources) or 'An empty database'}: {stats.posts:,} posts, "
        f"{stats.words:,} words, {authors}, {stats.forums:,} forums."
    )


def funnels(stats: Stats) -> dict[str, dict[str, dict[str, int]]]:
    """For age and for gender: posts by what became of them, then by group."""
    found = {}
    for title, kept, dropped in (
        ("age", stats.by_age, stats.dropped_by_age),
        ("gender", stats.by_gender, stats.dropped_by_gender),
    ):
        rows = {KEPT: {group: count.posts for group, count in kept.items()}}
        rows |= {reason: dropped[reason] for reason in stats.dropped}
        groups = sorted({group for row in rows.values() for group in row}, key=age_order)
        found[title] = {fate: {g: row.get(g, 0) for g in groups} for fate, row in rows.items()}
    return found


def shares_kept(fates: Mapping[str, Mapping[str, int]]) -> list[float]:
    """For each group of a funnel, the share of its posts that were kept."""
    seen = (sum(row[group] for row in fates.values()) for group in fates[KEPT])
    return [kept / max(total, 1) for kept, total in zip(fates[KEPT].values(), seen, strict=True)]


def concentration_notes(stats: Stats) -> Iterator[str]:
    top = stats.concentration
    if top.authors:
        yield (
            f"The most active 1% of authors ({top.authors:,} of {stats.authors:,}) wrote "
            f"{top.share_of_posts:.1%} of the posts and {top.share_of_words:.1%} of the words."
        )


def association_notes(stats: Stats) -> Iterator[str]:
    if link := stats.topic_predicts_age:
        yield (
            f"Guessing each topic's commonest age class is right for {link.guess_by_topic:.1%} of "
            f"{link.authors:,} authors, against {link.guess_majority:.1%} without the topic "
            f"(Cramér's V {link.cramers_v:.2f})."
        )


def audit_notes(stats: Stats) -> Iterator[str]:
    if not (audit := stats.age_audit):
        return
    sample = f" in a sample of {audit.posts:,} posts (--audit-posts)" if audit.sampled else ""
    if audit.share_agreeing is None:
        yield f"Under five authors state an age{sample or ' in their text'}: too few to audit."
    else:
        yield (
            f"Of the {audit.authors:,} authors who state an age{sample or ' in their text'}, "
            f"{audit.share_agreeing:.1%} agree with their label, within a year."
        )


def coverage_notes(stats: Stats) -> Iterator[str]:
    for forum in stats.crawl.get("forums", []):
        yield f"{forum['address']}: {describe_coverage(forum)}"


def corpus_notes(stats: Stats) -> Iterator[str]:
    if stats.posts:
        main = list(stats.by_language.items())[:5]
        shares = ", ".join(f"{lang} {count.posts / stats.posts:.1%}" for lang, count in main)
        yield f"Posts by language: {shares}."
        unit = "authors" if stats.authors else "posts"
        genders = (f"{name} {getattr(count, unit):,}" for name, count in stats.by_gender.items())
        yield f"{unit.capitalize()} by gender: {', '.join(genders)}."
    if stats.posts_of_unknown_authors:
        yield f"{stats.posts_of_unknown_authors:,} posts came without an author, and count as none."
    if stats.withdrawn.authors:
        yield (
            f"Left out: {stats.withdrawn.authors:,} withdrawn authors and their "
            f"{stats.withdrawn.posts:,} posts."
        )
    if stats.crawl:
        pages = ", ".join(f"{count:,} {state}" for state, count in stats.crawl["pages"].items())
        state = "finished" if stats.crawl["finished"] else "is unfinished"
        yield f"The crawl {state}. Pages: {pages}."
        for reason, count in stats.crawl["forums_ended"].items():
            yield f"Forums ended early ({reason}): {count:,}."


def label_tables(stats: Stats) -> Iterator[Table]:
    for name, counts in stats.by_label.items():
        shown = dict(list(counts.items())[:_MOST_VALUES])
        part = f": the {len(shown)} commonest of {len(counts):,} values" * (shown != counts)
        yield _counts(f"By {name}{part}", name, shown)


def _counts(title: str, name: str, counts: Mapping[str, Count]) -> Table:
    rows = [
        (key, f"{c.authors:,}" if c.authors else "-", f"{c.posts:,}", f"{c.words:,}")
        for key, c in counts.items()
    ]
    return Table(title, (name, "authors", "posts", "words"), rows)


def corpus_table(stats: Stats) -> Table:
    """The table that a paper describes its corpus by."""
    rows = [
        (topic, *map(_both, [*cells.values(), stats.by_topic[topic]]))
        for topic, cells in stats.by_topic_and_age.items()
    ]
    rows.append(("all", *map(_both, [*stats.by_age.values(), Count(stats.authors, stats.posts)])))
    title = "Authors / posts, by topic and age" if stats.authors else "Posts, by topic and age"
    return Table(title, ("topic", *stats.by_age, "all"), rows)


def _both(count: Count) -> str:
    authors = f"{count.authors:,} / " if count.authors else ""
    return f"{authors}{count.posts:,}" if count.posts else "-"


def _funnel_table(by: str, fates: Mapping[str, Mapping[str, int]]) -> Table:
    rows = [
        (fate, *(f"{posts:,}" for posts in (*row.values(), sum(row.values()))))
        for fate, row in fates.items()
    ]
    rows.append(("share kept", *(f"{share:.1%}" for share in shares_kept(fates)), ""))
    return Table(f"Posts kept and dropped, by {by}", ("", *fates[KEPT], "all"), rows)
