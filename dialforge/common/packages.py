"""Ask which Python packages are installed, without importing them."""

import threading
from functools import cache
from importlib import metadata

from dialforge.common.errors import DialforgeError

_EXTRAS = {
    "diffusion": ("torch", "transformers", "accelerate", "diffusers", "controlnet-aux"),
    "eval": ("torch", "torchvision", "transformers", "accelerate", "scikit-learn", "timm"),
    "ray": ("ray",),
    "train": ("torch", "torchvision", "transformers", "scikit-learn", "timm", "trl", "peft", "tensorboard"),
}


@cache
def version_of(package: str) -> str | None:
    """Return a package's installed version, or None if it is not installed."""
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def require_extra(extra: str, *also: str) -> None:
    """Raise, with the command that installs it, unless this optional part of dialforge is installed.

    `also` names those of its packages that only some of its uses need.
    """
    if missing := [package for package in (*_EXTRAS[extra], *also) if version_of(package) is None]:
        raise DialforgeError(f"This needs {', '.join(missing)}. In dialforge's folder, run: pip install '.[{extra}]'")


def keep_tqdm_in_process() -> None:
    """Give progress bars a lock of this process. Their usual one is reported as leaked when a worker is stopped."""
    from tqdm import tqdm

    tqdm.set_lock(threading.RLock())
