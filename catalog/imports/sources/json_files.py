import json
from pathlib import Path
from typing import Any

from inference.errors import UnusableInput


def read_object(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise UnusableInput(f"{path.name} is damaged or cut short: {error}.") from error
    if not isinstance(content, dict):
        raise UnusableInput(f"{path.name} does not hold what a file of that name should.")
    return content
