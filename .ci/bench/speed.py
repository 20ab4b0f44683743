"""Usage: bench.py MCPCONF PEERS_BIN. Run it through .ci/bench/speed, which installs the peers."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

MCPCONF, PEERS = sys.argv[1:]
HERE = Path(__file__).resolve().parent


def servers(count: int) -> str:
    local = {"command": "npx", "args": ["-y", "notes-mcp@1.0.0"], "env": {"NOTES_TOKEN": "${NOTES_TOKEN}"}}
    remote = {"type": "http", "url": "https://docs.example.com/mcp", "headers": {"Authorization": "Bearer ${DOCS_TOKEN}"}}
    return json.dumps({"mcpServers": {f"server-{i}": remote if i % 3 == 1 else local for i in range(count)}}, indent=2)


def lsp_bench(folder: Path, size: int, *rest: str) -> dict[str, Any]:
    command = ["node", f"{HERE}/lsp-bench", "--json", "--starts", "11", "--servers", str(size), *rest]
    return json.loads(subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout)


def hyperfine(folder: Path, *rest: str) -> list[float]:
    """Returns the median of each command, in milliseconds."""
    with tempfile.TemporaryDirectory() as home:
        report = f"{home}/report.json"
        command = ["hyperfine", "--shell=none", "--warmup=2", "--runs=15", f"--export-json={report}", *rest]
        subprocess.run(command, cwd=folder, env={**os.environ, "HOME": home}, check=True, capture_output=True)
        return [1000 * result["median"] for result in json.loads(Path(report).read_text())["results"]]


def row(work: str, ours: float, theirs: float, unit: str = "ms") -> None:
    print(f"| {work} | {ours:.3g} {unit} | {theirs:.4g} {unit} | {theirs / ours:.1f}x |", flush=True)


def language_servers(folder: Path) -> None:
    peer = ["--settings", f"{HERE}/json-peer-settings.json", "--skip", "push", "--", f"{PEERS}/vscode-json-language-server", "--stdio"]
    for size in (10, 100, 1000):
        ours, theirs = lsp_bench(folder, size, "--", MCPCONF, "lsp"), lsp_bench(folder, size, *peer)
        for work, our_key, their_key in (
            ("Start to first diagnostics", "start.push", "start.pull"),
            ("Edit to diagnostics", "edit.push", "edit.pull"),
            ("Edit to completion", "completion", "completion"),
            ("Hover", "hover", "hover"),
        ):
            row(f"{work}, {size:,} servers", ours["ms"][our_key]["p50"], theirs["ms"][their_key]["p50"])
        row(f"Peak memory, {size:,} servers", ours["peakRssMiB"], theirs["peakRssMiB"], "MiB")


def generating(folder: Path) -> None:
    (folder / ".mcp.json").write_text(servers(6))
    row("`generate`, 6 servers to 3 hosts (rulesync)", *hyperfine(
        folder, "--prepare=rm -rf .cursor .vscode opencode.json opencode.jsonc", f"{MCPCONF} generate .mcp.json",
        f"{PEERS}/rulesync convert --from claudecode --to cursor,copilot,opencode --features mcp"))


def listing(folder: Path) -> None:
    (folder / ".mcp.json").write_text(servers(10))
    subprocess.run([MCPCONF, "generate", ".mcp.json", "--to", "cursor,vscode,opencode,codex"], cwd=folder, check=True, capture_output=True)
    row("`list`, 10 servers in 5 hosts (`check` on the same files)", *hyperfine(folder, f"{MCPCONF} list", f"{MCPCONF} check"))


def searching(folder: Path) -> None:
    for package in range(1000):
        for part in range(9):
            source = folder / f"packages/p{package}/src{part}"
            source.mkdir(parents=True)
            for file in range(11):
                (source / f"file{file}.ts").touch()
        (folder / f"packages/p{package}/.mcp.json").write_text(servers(3))
    row("`check` on 100,000 files with 1,000 configs (a floor: `find`, which only names them)",
        *hyperfine(folder, f"{MCPCONF} check .", "find . -name '*mcp*.json'"))


print("| Work | mcpconf | Peer | Ratio |\n|---|---|---|---|")
for measure in (language_servers, generating, listing, searching):
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch))
