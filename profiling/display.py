"""A saved model, as the commands print it."""

from corpus.output.tables import Table

from .model_file import Card


def describe(card: Card) -> str:
    """What the model learned from, and its held-out scores."""
    data, scores = card.data, card.scores
    figures = ", ".join(
        f"{name} {scores[name]:z.3f} [{low:z.3f}, {high:z.3f}]"
        for name, (low, high) in scores["intervals"].items()
    )
    authors = f" by {data['authors']:,} authors" if data["authors"] != data["documents"] else ""
    budget = f", up to {words:,} words of each" if (words := data.get("train_words")) else ""
    lines = [
        heading(card),
        f"Trained on {data['documents']:,} documents{authors} from {', '.join(data['sources'])}"
        f"{budget}{', with stated ages kept' if card.keep_stated_ages else ''}.",
        f"On {scores['n_test']:,} held-out documents from {', '.join(data['tested_on'])}: "
        f"{figures}.",
    ]
    if card.recalibrated:
        lines.append("Its labels were set by those answers, as with `profile eval --recalibrate`.")
    return "\n".join(lines)


def heading(card: Card) -> str:
    classes = f" ({', '.join(card.classes)})" if card.classes else ""
    return f"Model {card.name}: {card.task} of {card.unit}s{classes}."


def markers_tables(card: Card, top: int) -> list[Table]:
    """The features that mark each class. Quotation marks show where spaces are."""
    return [
        Table(
            f"Marks of {name}",
            ["feature", "view", "weight"],
            [[repr(m["feature"]), m["view"], m["weight"]] for m in markers[:top]],
        )
        for name, markers in card.markers.items()
    ]
