"""Compares "mcpconf reports an error" with what the real host does, on mutated entries.

The host fails a case when it rejects the file, drops the server or cannot connect to it. A server that it lists as
disabled or as not configured is no failure, and nor is an entry that only switches a server of another file.
mcpconf is told in its settings which version of OpenCode it is compared with.

The hosts run without a network, against stand-ins on loopback. Every program, file and variable that a case names
exists. What a real server would make of its arguments is not tested, and nor are timeouts short enough to be a race.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import vocabulary as words
from generate import FILE_NAMES, Case, generate, render

REQUIRED_PERCENT = 99
# OpenCode gives these keys of "mcp" a second meaning, which would reach the other entries of a file.
LAYOUT_NAMES = ("servers", "timeout")


@dataclass(frozen=True)
class Verdict:
    fails: bool
    reason: str


def write_project(folder: Path, cases: list[Case]) -> Path:
    files = words.TEXTS | dict.fromkeys(words.PROGRAMS, '#!/bin/sh\nexec recording-server "$@"\n')
    config = FILE_NAMES[cases[0].host]
    if version := words.OPENCODE_VERSIONS.get(cases[0].host):
        files[".mcpconf.json"] = json.dumps({"versions": {"opencode": version}})
    for name, text in (files | {config: render(cases)}).items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        path.chmod(0o755 if name in words.PROGRAMS else 0o644)
    return folder / config


def run(command: list[str], statuses: tuple[int, ...], folder: str) -> str:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode not in statuses:
        raise RuntimeError(f"{command[0]} ended with status {result.returncode}: {result.stderr}")
    return result.stdout


def ask_mcpconf(mcpconf: str, cases: list[Case]) -> list[Verdict]:
    """Checks each case in a project of its own."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [str(write_project(Path(folder, str(i)), [case]).relative_to(folder)) for i, case in enumerate(cases)]
        report = json.loads(run([mcpconf, "check", "--format", "json", *paths], (0, 1), folder))
    found = {file["path"]: file["diagnostics"] for file in report["files"]}
    return [
        Verdict(
            any(d["severity"] == "error" for d in found[path]),
            "; ".join(f"{d['severity']}: {d['message']} [{d['rule']}]" for d in found[path]) or "nothing",
        )
        for path in paths
    ]


def ask_host(oracle: str, cases: list[Case]) -> list[Verdict]:
    """Puts the cases in one file. When the host rejects it, the host's own message says which of them to take out."""
    if not cases:
        return []
    with tempfile.TemporaryDirectory() as folder:
        write_project(Path(folder), cases)
        # The name localhost is left to the oracle's proxy, which is what answers https.
        variables = [f"{name}={value}" for name, value in (words.VARIABLES | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}).items()]
        report = json.loads(run([oracle, cases[0].host, folder, *variables], (0,), folder))
    if report["accepted"]:
        return [judge(case, report["servers"].get(case.name)) for case in cases]

    message = "\n".join(report["messages"])
    if len(cases) == 1:
        return [Verdict(True, "rejects the file: " + " ".join(message.split()))]
    blamed = [re.search(rf"^↳ .* mcp\.{re.escape(case.name)}([.\[]\S*)?$", message, re.MULTILINE) for case in cases]
    if not any(blamed):
        half = len(cases) // 2
        return ask_host(oracle, cases[:half]) + ask_host(oracle, cases[half:])
    rest = iter(ask_host(oracle, [case for case, blame in zip(cases, blamed) if not blame]))
    return [Verdict(True, "rejects the file: " + blame[0]) if blame else next(rest) for blame in blamed]


def judge(case: Case, server: dict[str, list[str] | str] | None) -> Verdict:
    if not case.defines_server:
        return Verdict(False, "accepts the file")
    if server is None:
        return Verdict(True, "does not list the server")
    works = server["status"] in ("connected", "disabled") or server["messages"][:1] == ["Not configured"]
    return Verdict(not works, f"{server['status']} {' '.join(server['messages'])}".strip())


def batches(cases: list[Case], size: int) -> list[list[int]]:
    """Groups the indices of cases that can share a file, without regard to whether they are valid."""
    alone: list[list[int]] = []
    shared: list[list[int]] = []
    for i, case in enumerate(cases):
        if case.text is not None or (case.host != words.CLAUDE and case.name in LAYOUT_NAMES):
            alone.append([i])
            continue
        # An entry under "mcp.servers" that looks like a field would make OpenCode take the group for a server.
        if case.grouped and case.name in ("type", "enabled"):
            alone.append([i])
            continue
        fits = (b for b in shared if len(b) < size and all(cases[j].host == case.host and cases[j].name != case.name for j in b))
        if batch := next(fits, None):
            batch.append(i)
        else:
            shared.append([i])
    return shared + alone


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog=".ci/hosts/differential", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mcpconf", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--oracle", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--seed", type=int, default=1, help="the same seed gives the same entries (default 1)")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--count", type=int, default=450, help="entries, shared equally among the hosts (default 450)")
    size.add_argument("--sample", dest="count", action="store_const", const=60, help="60 entries")
    parser.add_argument("--host", action="append", choices=FILE_NAMES, help="only this host; may be repeated")
    parser.add_argument("--file-share", type=float, default=0.1, help="the share of cases that change the file, not an entry (default 0.1)")
    parser.add_argument("--batch", type=int, default=40, help="entries in one file for the host; 1 asks about each alone (default 40)")
    parser.add_argument("--jobs", type=int, default=2, help="hosts that run at once (default 2)")
    parser.add_argument("--verbose", action="store_true", help="print the agreements too")
    options = parser.parse_args()
    if min(options.count, options.batch, options.jobs) < 1 or not 0 <= options.file_share <= 1:
        parser.error("--count, --batch and --jobs must be positive, and --file-share from 0 to 1")
    return options


def main() -> int:
    options, started = parse_options(), time.monotonic()
    oracle, mcpconf = str(Path(options.oracle).resolve()), str(Path(options.mcpconf).resolve())
    hosts = options.host or [*FILE_NAMES]
    cases = generate(hosts, options.seed, options.count, options.file_share)
    ours = ask_mcpconf(mcpconf, cases)
    groups = batches(cases, options.batch)
    theirs: dict[int, Verdict] = {}
    with ThreadPoolExecutor(options.jobs) as pool:
        for group, verdicts in zip(groups, pool.map(lambda group: ask_host(oracle, [cases[i] for i in group]), groups)):
            theirs.update(zip(group, verdicts))

    tally: Counter[tuple[str, bool, bool]] = Counter()
    for i, case in enumerate(cases):
        tally[case.host, theirs[i].fails, ours[i].fails] += 1
        label = "agreed" if theirs[i].fails == ours[i].fails else "MISSED" if theirs[i].fails else "FALSE ALARM"
        if label != "agreed" or options.verbose:
            text = render([case]) if case.text is None else json.dumps(case.text)
            print(f"{label}: {case.host} ({', '.join(case.changes)})\n  file:    {text}\n  host:    {theirs[i].reason}\n  mcpconf: {ours[i].reason}")
    for host in hosts:
        print(f"{host}: {tally[host, True, True]} fail and {tally[host, False, False]} work as mcpconf says; "
              f"{tally[host, True, False]} missed, {tally[host, False, True]} false alarms")  # fmt: skip
    agreed = sum(n for (_, host_fails, we_fail), n in tally.items() if host_fails == we_fail)
    print(f"{agreed} of {len(cases)} agree ({100 * agreed / len(cases):.1f}%), seed {options.seed}, {time.monotonic() - started:.0f} s")
    return 0 if 100 * agreed >= REQUIRED_PERCENT * len(cases) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, RuntimeError) as error:
        print(f"differential: {error}", file=sys.stderr)
        sys.exit(2)
