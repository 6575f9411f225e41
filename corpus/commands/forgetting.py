"""`corpus forget`."""

import click

from . import options


@click.command()
@click.argument("person", metavar="PROFILE_URL|PSEUDONYM")
@click.option("--source", metavar="NAME", help="Name the person by their author id in this import.")
@options.database
def forget(person: str, source: str | None, location: str | None) -> None:
    """Erase a person for good, and name the exports and models that still hold them.

    \b
    Example:
      corpus forget "https://example.forumfree.it/?act=Profile&MID=123"
    """
    from .. import forgetting
    from ..database import Database

    with Database(location, create=False) as db:
        erasure = forgetting.forget(db, person, source=source)
    if erasure.posts:
        click.echo(f"Erased {erasure.pseudonym} and their {erasure.posts:,} posts from {db}.")
    elif erasure.repeated:
        click.echo(
            f"{erasure.pseudonym} was erased earlier, and {db} keeps no trace of their text."
        )
    else:
        click.echo(f"{db} holds no post by this person. If it should, check the address.")
    click.echo("The cache is cleared. Later crawls and imports leave them out.")
    if erasure.copies:
        click.echo("These were made earlier and still hold them. Delete or remake each:")
        click.echo("\n".join(f"  {copy}" for copy in erasure.copies))
