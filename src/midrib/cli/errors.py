"""Turns the errors that a user can mend into a line and an exit status."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

from midrib.core.errors import MidribError

SOME_UNREADABLE, REFUSED = 1, 2


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (MidribError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(REFUSED) from error
