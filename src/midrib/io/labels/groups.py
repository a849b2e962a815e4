"""Which photos belong together, and so must not judge one another."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

from midrib.io.labels.photo import LabelledPhoto

Item = TypeVar("Item")
ROBOFLOW_COPY = re.compile(r"\.rf\.[0-9a-f]{32}")


def source_of(photo: LabelledPhoto) -> str:
    """The same for all augmented copies of an image."""
    return str(photo.attributes.get("source_image") or ROBOFLOW_COPY.sub("", photo.name))


def grouped(items: Iterable[Item], key: Callable[[Item], object]) -> dict[str, list[Item]]:
    """Without the items whose key is None."""
    groups = defaultdict(list)
    for item in items:
        if (value := key(item)) is not None:
            groups[str(value)].append(item)
    return dict(sorted(groups.items()))
