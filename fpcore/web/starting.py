"""Makes the kernel. IPython must be replaced before the rest of fpcore is imported."""

import json
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from .packages import Packages
from .shell import stand_in

if TYPE_CHECKING:
    from .kernel import Kernel


def new_kernel(book: Path) -> "Kernel":
    """It takes over this process, so there can be only one. Answers are copied into `book`."""
    stand_in()
    from .kernel import Kernel

    return Kernel(book)


def start() -> Callable[..., bytes]:
    """The worker calls this. It returns the function that takes the page's requests."""
    own_zip = Path(__file__).parents[2]
    Packages(own_zip.parent, json.loads(zipfile.Path(own_zip, "packages.json").read_bytes()))
    return new_kernel(Path("/book")).handle
