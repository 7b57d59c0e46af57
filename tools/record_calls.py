#!/usr/bin/env python3
"""Rewrites the results in corpus/terraform-calls.tsv with what `tofu console` says."""

import json
import subprocess
import tempfile
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "corpus/terraform-calls.tsv"


def result_of(expression: str, folder: str) -> str:
    run = subprocess.run(
        ["tofu", "console"],
        input=f"jsonencode({expression})",
        capture_output=True,
        text=True,
        cwd=folder,
        check=False,
    )
    if run.returncode != 0:
        return "error"
    # The console prints a string as HCL, which doubles the marks that start a template.
    printed = run.stdout.replace("$${", "${").replace("%%{", "%{")
    return str(json.loads(printed))


def main() -> None:
    expressions = [line.split("\t")[0] for line in TABLE.read_text().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        TABLE.write_text("".join(f"{each}\t{result_of(each, folder)}\n" for each in expressions))


if __name__ == "__main__":
    main()
