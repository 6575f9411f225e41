"""The figures as tables and sentences, for the terminal and the report alike."""

from collections.abc import Iterator, Mapping

from ..output.tables import Table
from .counting import Count, Stats, age_order

KEPT = "kept"


def as_text(stats: Stats) -> str:
    parts = [headline(stats)]
    if len(stats.sources) > 1:
        parts.append(_counts("Sources, counted together below", "source", stats.sources).text())
    if stats.posts:
        parts.append(_topics_by_age(stats).text())
    if stats.dropped:
        parts += [_funnel_table(title, rows).text() for title, rows in funnels(stats).items()]
    sentences = [*concentration_notes(stats), *association_notes(stats), *corpus_notes(stats)]
    return "\n\n".join(filter(None, [*parts, "\n".join(sentences)]))


def headline(stats: Stats) -> str:
    return (
        f"{', '.join(stats.sources) or 'An empty database'}: {stats.posts:,} posts, "
        f"{stats.words:,} words, {stats.authors:,} authors, {stats.forums:,} forums."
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


def corpus_notes(stats: Stats) -> Iterator[str]:
    if stats.posts:
        main = list(stats.by_language.items())[:5]
        shares = ", ".join(f"{lang} {count.posts / stats.posts:.1%}" for lang, count in main)
        yield f"Posts by language: {shares}."
        genders = ", ".join(f"{name} {count.authors:,}" for name, count in stats.by_gender.items())
        yield f"Authors by gender: {genders}."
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


def _counts(title: str, name: str, counts: Mapping[str, Count]) -> Table:
    rows = [(key, *(f"{number:,}" for number in vars(c).values())) for key, c in counts.items()]
    return Table(title, (name, "authors", "posts", "words"), rows)


def _topics_by_age(stats: Stats) -> Table:
    rows = [
        (topic, *map(_both, [*cells.values(), stats.by_topic[topic]]))
        for topic, cells in stats.by_topic_and_age.items()
    ]
    rows.append(("all", *map(_both, [*stats.by_age.values(), Count(stats.authors, stats.posts)])))
    return Table("Authors / posts, by topic and age", ("topic", *stats.by_age, "all"), rows)


def _both(count: Count) -> str:
    return f"{count.authors:,} / {count.posts:,}" if count.posts else "-"


def _funnel_table(by: str, fates: Mapping[str, Mapping[str, int]]) -> Table:
    rows = [
        (fate, *(f"{posts:,}" for posts in (*row.values(), sum(row.values()))))
        for fate, row in fates.items()
    ]
    rows.append(("share kept", *(f"{share:.1%}" for share in shares_kept(fates)), ""))
    return Table(f"Posts kept and dropped, by {by}", ("", *fates[KEPT], "all"), rows)
