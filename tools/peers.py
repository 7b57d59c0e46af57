#!/usr/bin/env python3
"""Times other scanners beside rolecall, on the same inputs. Run it with ./dev peers.

They come from conda-forge through micromamba, and run without a network.
"""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from benchmark import BUILD, DATA, ROLECALL, STORY, cpu_seconds, write_managed_policies

HOME = BUILD / "peers"
# checkov pins its own versions of the others' libraries. parliament needs pkg_resources.
ENVIRONMENTS = {
    "linters": ["parliament=1.6.4", "cloudsplaining=0.7.0", "cfn-lint=1.47.1", "setuptools<81"],
    "scanners": ["checkov=3.2.489", "trivy=0.70.0"],
}
PYTHON = str(HOME / "linters/bin/python")
# conda-forge's launchers for these two are broken.
PARLIAMENT = [PYTHON, "-c", "from parliament.cli import cli; cli()"]
CFN_LINT = [PYTHON, "-c", "from cfnlint.runner import main; main()"]
# Its command takes one file, and starting it for each would flatter us.
CLOUDSPLAINING_FOLDER = """
import json, pathlib, sys
from cloudsplaining.command.scan_policy_file import scan_policy
for path in pathlib.Path(sys.argv[1]).iterdir():
    scan_policy(json.loads(path.read_text()))
"""

Commands = dict[str, list[str]]


def install_peers() -> None:
    for name, packages in ENVIRONMENTS.items():
        if not (HOME / name).exists():
            create = ["micromamba", "create", "-qy", "-p", str(HOME / name), "-c", "conda-forge"]
            subprocess.run([*create, *packages], check=True)


def as_templates(policies: list[Path], name: str) -> Path:
    """Three of the peers read policies only inside infrastructure code."""
    folder = HOME / name
    folder.mkdir(exist_ok=True)
    for path in policies:
        properties = {"PolicyDocument": json.loads(path.read_text())}
        resources = {"Policy": {"Type": "AWS::IAM::ManagedPolicy", "Properties": properties}}
        template = {"AWSTemplateFormatVersion": "2010-09-09", "Resources": resources}
        (folder / path.name).write_text(json.dumps(template, indent=2))
    return folder


def scanners(folder: Path, framework: str) -> Commands:
    checkov = [str(HOME / "scanners/bin/checkov"), "--skip-download", "--quiet", "--compact"]
    trivy = [str(HOME / "scanners/bin/trivy"), "config", "-q", "--cache-dir", str(HOME / "cache")]
    offline = ["--skip-check-update", "--skip-version-check", "--disable-telemetry"]
    return {
        "checkov": [*checkov, "--framework", framework, "-d", str(folder)],
        "trivy": [*trivy, *offline, "--misconfig-scanners", framework, str(folder)],
    }


def on_templates(folder: Path) -> Commands:
    files = sorted(str(path) for path in folder.iterdir())
    lint = [*CFN_LINT, "--non-zero-exit-code", "none", "--", *files]
    return {"cfn-lint": lint, **scanners(folder, "cloudformation")}


def race(title: str, path: Path, peers: Commands, runs: int) -> None:
    ours = statistics.median(cpu_seconds([ROLECALL, "check", str(path)]) for _ in range(21))
    print(f"{title}: rolecall {ours * 1000:.1f} ms", flush=True)
    for name, command in peers.items():
        theirs = statistics.median(cpu_seconds(["unshare", "-rn", *command]) for _ in range(runs))
        print(f"  {name}: {theirs:.2f} s, {theirs / ours:,.0f}x", flush=True)


def main() -> None:
    install_peers()
    write_managed_policies()
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

    one = STORY / "bad/policy.json"
    cloudsplaining = [str(HOME / "linters/bin/cloudsplaining"), "scan-policy-file", "-i", str(one)]
    parliament = [*PARLIAMENT, "--string", one.read_text()]  # its --file needs a terminal
    linters = {"parliament": parliament, "cloudsplaining": cloudsplaining}
    race("one policy", one, linters, 5)
    folder = as_templates([one], "one")
    race("one policy, in a template", folder, on_templates(folder), 5)

    for path in map(Path, sys.argv[1:]):
        race(str(path), path, scanners(path, "terraform"), 1)

    current = DATA / "current"
    linters = {
        "parliament": [*PARLIAMENT, "--directory", str(current)],
        "cloudsplaining": [PYTHON, "-c", CLOUDSPLAINING_FOLDER, str(current)],
    }
    race("the managed policies", current, linters, 1)
    folder = as_templates(list(current.iterdir()), "managed")
    race("the managed policies, in templates", folder, on_templates(folder), 1)


if __name__ == "__main__":
    main()
