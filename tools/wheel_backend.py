"""A build backend (PEP 517) that compiles rolecall and wraps the program in a wheel."""

import base64
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def use_own_conda_environment() -> None:
    """Conda runs pip before the new environment is active."""
    prefix = Path(sys.base_prefix)
    if (prefix / "conda-meta").is_dir() and (prefix / "include/re2").is_dir():
        os.environ["PATH"] = f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"
        os.environ["CONDA_PREFIX"] = os.environ["CMAKE_PREFIX_PATH"] = str(prefix)


def require_packages() -> None:
    if subprocess.run([ROOT / "tools/toolchain"]).returncode != 0:
        raise SystemExit("The hook rolecall-conda brings its own compiler and CMake.")
    script = ROOT / "tools/missing-packages"
    missing = " ".join(subprocess.check_output([script, "build"], text=True).split())
    if missing:
        raise SystemExit(
            "rolecall cannot be built until these packages are installed:\n"
            f"    sudo apt-get install {missing}\n"
            "Other systems have other names for them. The hook rolecall-conda needs none."
        )


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    use_own_conda_environment()
    require_packages()
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([ROOT / "tools/build-program", scratch], check=True)
        program = Path(scratch, "rolecall").read_bytes()

    version = re.findall(r"project\(rolecall VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    name = f"rolecall-{version[0]}"
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    metadata = f"Metadata-Version: 2.1\nName: rolecall\nVersion: {version[0]}\n"
    about = f"Wheel-Version: 1.0\nGenerator: rolecall\nRoot-Is-Purelib: false\nTag: {tag}\n"
    files = {
        f"{name}.data/scripts/rolecall": program,
        f"{name}.dist-info/METADATA": metadata.encode(),
        f"{name}.dist-info/WHEEL": about.encode(),
    }
    record = f"{name}.dist-info/RECORD,,\n"
    for path, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        record += f"{path},sha256={digest},{len(data)}\n"
    files[f"{name}.dist-info/RECORD"] = record.encode()

    with zipfile.ZipFile(Path(wheel_directory, f"{name}-{tag}.whl"), "w") as wheel:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if data is program else 0o100644) << 16
            wheel.writestr(entry, data)
    return f"{name}-{tag}.whl"
