"""Usage: growth.py MCPCONF [PART_OF_A_NAME...]. Run it through .ci/bench/growth.

Prints the CPU time and peak memory of each command just under and past each limit, and what ten times the input costs.
Exits with 1 if a figure, marked "!", is over its bound.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import IO, Any, NamedTuple

MCPCONF, *PICKED = sys.argv[1:]
SIZE, VALUES, SERVERS, DEPTH = 16 << 20, 1_000_000, 10_000, 200
MOST_DATA, MOST_SECONDS, MOST_SECONDS_TO_REFUSE, MOST_RATIO = 2_000_000_000, 15, 2, 12
JSON, TOML = ".mcp.json", ".codex/config.toml"
COMMANDS = ("check", "check --fix", "generate", "source.fixAll")

Files = dict[str, str]


def repeat(piece: str, count: int, separator: str = ",") -> str:
    """Repeats a piece in which "#" is a counter."""
    return separator.join(piece.replace("#", str(i)) for i in range(count))


def entry(members: str) -> Files:
    return {JSON: '{"mcpServers": {"a": {"command": "a-mcp", ' + members + "}}}"}


def args(items: str) -> Files:
    return entry('"args": [' + items + "]")


def servers(body: str, count: int) -> Files:
    return {JSON: '{"mcpServers": {\n' + repeat('"s#": {' + body + "}", count, ",\n") + "\n}}"}


def toml_args(items: str) -> Files:
    return {TOML: '[mcp_servers.a]\ncommand = "a-mcp"\nargs = [' + items + "]\n"}


def toml_servers(body: str, count: int) -> Files:
    return {TOML: repeat("[mcp_servers.s#]\n" + body, count, "\n")}


def nested(depth: int) -> Files:
    return entry('"extra": ' + "[" * (depth - 3) + "]" * (depth - 3))


def ignored(lines: int, folders: int) -> Files:
    forms = "build-#/\n*.cache#\n/packages/p#/dist\n*-#-backup*"
    return {".gitignore": repeat(forms, lines // 4, "\n"), **{f"packages/p{i}/a.txt": "" for i in range(folders)}, **args('"a"')}


SERVER = '"command": "npx", "args": ["-y", "notes-mcp-#@1.0.0"], "env": {"LEVEL": "${LEVEL}"}'  # 8 values
ALMOST = VALUES - 20
# With these, as many servers as a file may have also hold nearly as many values as it may.
LONG_ARGS = "[" + repeat('"a#"', ALMOST // SERVERS - 3) + "]"

UNDER: dict[str, Callable[[], Files]] = {
    "size: one string": lambda: args('"' + "a" * (SIZE - 100) + '"'),
    "size: comments": lambda: args("/**/" * (SIZE // 4 - 100)),
    "values: strings": lambda: args(repeat('"a#"', ALMOST)),
    "values: wrong items": lambda: args(repeat("#", ALMOST)),
    "values: unknown keys": lambda: entry(repeat('"k#":1', ALMOST)),
    "values: variables": lambda: args('"' + "${env:A}" * ALMOST + '"'),
    "values: TOML strings": lambda: toml_args(repeat('"a#"', ALMOST)),
    "servers: usual": lambda: servers(SERVER, SERVERS),
    "servers: long": lambda: servers('"command": "a-mcp-#", "args": ' + LONG_ARGS, SERVERS),
    "servers: long and faulty": lambda: servers('"comand": "a-mcp-#", "args": ' + LONG_ARGS, SERVERS),
    "servers: long TOML": lambda: toml_servers('command = "a-mcp-#"\nargs = ' + LONG_ARGS, SERVERS),
    "nesting": lambda: nested(DEPTH),
}
PAST: dict[str, Callable[[], Files]] = {
    "past size": lambda: args('"' + "a" * SIZE + '"'),
    "past values: numbers": lambda: args("1," * (SIZE // 2 - 100) + "1"),
    "past values: variables": lambda: args('"' + "${env:A}" * 2_000_000 + '"'),
    "past values: TOML": lambda: toml_args("1," * (SIZE // 2 - 100)),
    "past servers: JSON": lambda: servers('"comand": "a"', ALMOST // 2),
    "past servers: TOML": lambda: toml_servers('command = "a"', 400_000),
    "past nesting": lambda: nested(1_000_000),
}
TENFOLD: dict[str, tuple[str, int, Callable[[int], Files]]] = {
    "tenfold faults": ("check --fix", SERVERS // 10, lambda n: servers('"comand": "a"', n)),
    "tenfold faults in an ignored file": ("check --fix", 20_000, lambda n: {".gitignore": JSON, **args(repeat("#", n))}),
    "tenfold secrets in one entry": ("generate", 4000, lambda n: entry('"env": {' + repeat('"T#_TOKEN": "EXAMPLE#f8e7d6c5b4a39"', n) + "}")),
    "tenfold servers": ("generate", SERVERS // 10, lambda n: servers(SERVER, n)),
    "tenfold ignore lines": ("check", 10_000, lambda n: ignored(n, 2000)),
    "tenfold folders": ("check", 2000, lambda n: ignored(10_000, n)),
    "tenfold ignore lines and folders": ("check", 2000, lambda n: ignored(n, n)),
}


class Cost(NamedTuple):
    seconds: float
    mebibytes: int
    finished: bool


def send(stream: IO[bytes], **message: Any) -> None:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    stream.flush()


def ask(server: subprocess.Popen, method: str, params: Any) -> None:
    send(server.stdin, id=method, method=method, params=params)
    while header := server.stdout.readline():
        server.stdout.readline()
        message = json.loads(server.stdout.read(int(header.split(b":")[1])))
        if message.get("id") == method and "result" in message:
            return
        if message.get("id") == method:
            break
    raise BrokenPipeError(f"no result for {method}")


def fix_all(server: subprocess.Popen, config: Path) -> None:
    document, start = {"uri": config.as_uri()}, {"line": 0, "character": 0}
    actions = {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["source.fixAll"]}}}}
    ask(server, "initialize", {"processId": None, "rootUri": None, "capabilities": {"textDocument": actions}})
    opened = {**document, "languageId": "json", "version": 1, "text": config.read_text()}
    send(server.stdin, method="textDocument/didOpen", params={"textDocument": opened})
    context = {"diagnostics": [], "only": ["source.fixAll"]}
    ask(server, "textDocument/codeAction", {"textDocument": document, "range": {"start": start, "end": start}, "context": context})
    ask(server, "shutdown", None)
    send(server.stdin, method="exit")


def limit() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_DATA, MOST_DATA))
    resource.setrlimit(resource.RLIMIT_CPU, (2 * MOST_SECONDS, 2 * MOST_SECONDS))


def measure(command: str, files: Files, runs: int = 1) -> Cost:
    """Returns the cheapest of some runs. A plain check changes nothing, so its runs share one project."""
    costs = []
    while len(costs) < runs:
        with tempfile.TemporaryDirectory() as top:
            for name, text in {".git/HEAD": "", **files}.items():
                path = Path(top, "project", name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
            config = TOML if TOML in files else JSON
            costs += [run(command, top, config) for _ in range(runs if command == "check" else 1)]
    return min(costs)


def run(command: str, top: str, config: str) -> Cost:
    project, usage, errors = Path(top, "project"), Path(top, "usage"), Path(top, "errors")
    in_editor = command == "source.fixAll"
    words = {"source.fixAll": ["lsp"], "generate": ["generate", config, "--to", "cursor,vscode,opencode"]}.get(command, command.split())
    # GNU time, because a child of this process would count this process's memory as its own.
    with errors.open("w") as stderr, subprocess.Popen(
        ["/usr/bin/time", "-f", "%M", "-o", usage, MCPCONF, *words], cwd=project, env={"HOME": f"{top}/home"}, preexec_fn=limit,
        stdin=subprocess.PIPE, stdout=subprocess.PIPE if in_editor else subprocess.DEVNULL, stderr=stderr,
    ) as process:
        before, answered = cpu_of_children(), True
        try:
            if in_editor:
                fix_all(process, project / config)
        except BrokenPipeError:
            answered = False
    return Cost(cpu_of_children() - before, int(usage.read_text().split()[-1]) >> 10, answered and process.returncode in (0, 1))


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def picked(inputs: dict[str, Any]) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in inputs.items() if not PICKED or any(part in name for part in PICKED)]


def main() -> int:
    rows = []

    def row(*cells: str) -> None:
        rows.append("| " + " | ".join(cells) + " |")
        print(rows[-1], flush=True)

    row("Input", *COMMANDS)
    for name, make in picked({**UNDER, **PAST}):
        files, bound, cells = make(), MOST_SECONDS if name in UNDER else MOST_SECONDS_TO_REFUSE, []
        assert name == "past size" or all(len(text) <= SIZE for text in files.values()), name
        with ProcessPoolExecutor(2) as pool:  # processes, since each counts the CPU time of all its children
            costs = list(pool.map(measure, COMMANDS, [files] * len(COMMANDS)))
        for cost in costs:
            mark = " ! died" if not cost.finished else " !" if cost.seconds > bound else ""
            cells.append(f"{cost.seconds:.1f} s, {cost.mebibytes} MiB{mark}")
        row(name, *cells)
    print()
    row("Input", "Command", "Once", "Ten times", "Ratio")
    for name, (command, count, make) in picked(TENFOLD):
        small, large = (measure(command, files, runs=3) for files in (make(count), make(10 * count)))
        ratio = large.seconds / small.seconds
        mark = " ! died" if not large.finished else " !" if ratio > MOST_RATIO else ""
        row(name, command, f"{small.seconds:.2f} s", f"{large.seconds:.2f} s", f"{ratio:.1f}{mark}")
    return int(any("!" in text for text in rows))


if __name__ == "__main__":
    sys.exit(main())
