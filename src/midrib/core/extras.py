"""The optional parts of an installation."""

from importlib.util import find_spec

from midrib.core.errors import MidribError


def needs(extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise MidribError(
            f"This needs the '{extra}' extra: pip install '.[{extra}]' in midrib's folder"
        )
