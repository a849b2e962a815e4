"""Pydantic's findings, in a line."""

from pydantic import ValidationError


def causes(error: ValidationError) -> str:
    return "; ".join(
        " ".join([*map(str, fault["loc"]), fault["msg"].removeprefix("Value error, ").lower()])
        for fault in error.errors()
    )
