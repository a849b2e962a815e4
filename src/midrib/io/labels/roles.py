"""What the name of a label means."""

import re
from enum import StrEnum

from midrib.core.errors import MidribError
from midrib.core.leaf import Grade


class Role(StrEnum):
    LEAF = "leaf"
    COTYLEDON = "cotyledon"
    TRUE_LEAF = "true_leaf"
    MIDRIB = "midrib"  # a line from a leaf's base to its tip
    MAIN_VEIN = "main_vein"
    BRANCH_VEIN = "branch_vein"
    IGNORE = "ignore"  # a region that is neither leaf nor background
    UNTRACED = "untraced"  # a region whose veins are not labelled
    BACKGROUND = "background"


LEAF_ROLES = Role.LEAF, Role.COTYLEDON, Role.TRUE_LEAF
# The first pattern that matches the whole of a plain name gives its role.
PATTERNS = {
    Role.TRUE_LEAF: r"true_?(leaf|leaves)",
    Role.COTYLEDON: r"(.+_)?cotyledons?(_leaf)?",
    Role.LEAF: r"(.+_)?(leaf|leaves|leaflets?)",
    Role.MAIN_VEIN: r"(main|primary)(_?veins?)?",
    Role.BRANCH_VEIN: r"(branch|lateral|secondary|side)_?veins?",
} | {role: role.value for role in (Role.MIDRIB, Role.IGNORE, Role.UNTRACED, Role.BACKGROUND)}


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def parse_renames(options: list[str]) -> dict[str, Role]:
    """From texts such as `Fruit=background`."""
    renames = {}
    for option in options:
        name, equals, role = option.rpartition("=")
        if not equals or plain(role) not in list(Role):
            raise MidribError(
                f"--label takes NAME=ROLE, not '{option}'. The roles are {', '.join(Role)}."
            )
        renames[plain(name)] = Role(plain(role))
    return renames


def grade_of(names: tuple[str, ...]) -> Grade | None:
    words = (re.sub(r"(_level)?(_leaf)?$", "", plain(name), count=1) for name in names)
    return next((Grade(word) for word in words if word in list(Grade)), None)


def role_of(names: tuple[str, ...], renames: dict[str, Role]) -> Role | None:
    """A shape that has no name, or only a grade, is a leaf."""
    for name in map(plain, names):
        if name in renames:
            return renames[name]
    for role, pattern in PATTERNS.items():
        if any(re.fullmatch(rf"{pattern}(_?\d+)?", plain(name)) for name in names):
            return role
    return Role.LEAF if all(grade_of((name,)) for name in names) else None
