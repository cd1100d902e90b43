import torch

from inference.errors import BadSetting


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is the GPU where there is one. Asking for a GPU that is not there is an error."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError) as error:
        raise BadSetting(f"The device {name!r} is not available. Use auto, cpu or cuda.") from error
    return device


def describe_device(device: torch.device) -> str:
    return (
        f"{device}: {torch.cuda.get_device_name(device)}" if device.type == "cuda" else str(device)
    )
