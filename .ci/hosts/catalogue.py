"""Compares the catalogue's npm servers with their newest releases. Run it through .ci/hosts/catalogue."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Server = dict[str, Any]
# A namespace of its own leaves a server no network at all.
OFFLINE = ["unshare", "--map-root-user", "--net"]
# These need the network, or a real argument, before they answer.
NO_ANSWER = {"mcp-remote", "@smithery/cli", "@stripe/mcp", "@supabase/mcp-server-supabase"}


def offline(folder: Path, *command: str) -> subprocess.CompletedProcess[str]:
    env = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    return subprocess.run([*OFFLINE, "timeout", "90", *command], cwd=folder, env=env, input="", capture_output=True, text=True)


def fold(option: str) -> str:
    return option.removeprefix("--no-").replace("-", "").lower()


def changed_options(server: Server, help_text: str) -> Iterator[str]:
    shown = {fold(name): name for name in re.findall(r"^\s*(?:-\w, +)?(--[a-zA-Z][\w-]*)", help_text, re.M)}
    if not shown:
        return
    options = server.get("options", [])
    listed = {fold(name) for option in options for name in [option["name"], *option.get("aliases", [])]} | {"help", "version"}
    if server.get("complete"):
        yield from (f"{name} is new" for key, name in shown.items() if key not in listed)
    mentioned = {fold(name) for name in re.findall(r"--[\w-]+", help_text)}
    yield from (f"{o['name']} is not in its help" for o in options if fold(o["name"]) not in mentioned and not o.get("hidden"))


def differences(server: Server, folder: Path) -> Iterator[str]:
    install = ["npm", "install", "--prefix", str(folder), "--ignore-scripts", "--no-audit", "--no-fund", server["package"] + "@latest"]
    if subprocess.run(install, capture_output=True).returncode:
        yield "it cannot be installed"
        return
    version = json.loads((folder / "node_modules" / server["package"] / "package.json").read_text())["version"]
    if version != server["version"]:
        yield f"{version} is out, and the catalogue describes {server['version']}"
    program = folder / "node_modules/.bin" / server["programs"][0]
    if not program.exists():
        yield f"it has no program {program.name}"
        return
    words = server.get("requires", {}).get("words", [])
    if server.get("options"):
        done = offline(folder, str(program), *words, "--help")
        yield from changed_options(server, done.stdout + done.stderr)
    if server["package"] in NO_ANSWER:
        return
    args = words + ["postgres://localhost/example" for p in server.get("positionals", []) if p.get("required")]
    env = {variable["name"]: "EXAMPLE" for variable in server.get("env", []) if variable.get("required")}
    (folder / ".mcp.json").write_text(json.dumps({"mcpServers": {"it": {"command": str(program), "args": args, "env": env}}}))
    probe = offline(folder, os.environ["MCPCONF"], "probe", "--yes", "--timeout", "60s", "--format", "json", ".mcp.json")
    if probe.returncode:
        yield "it does not answer: " + json.loads(probe.stdout)["servers"][0]["message"].splitlines()[0]


def main() -> int:
    servers = [s for s in json.loads(Path(sys.argv[1]).read_text()) if s.get("registry") == "npm" and s.get("evidence") == "ran"]
    servers = [s for s in servers if len(sys.argv) < 3 or s["name"] in sys.argv[2:]]
    stale = 0
    for server in servers:
        with tempfile.TemporaryDirectory() as folder:
            found = list(differences(server, Path(folder)))
        stale += bool(found)
        print(f"{server['package']}: {'; '.join(found) or 'current'}", flush=True)
    print(f"{stale} of {len(servers)} rows need a look")
    return 1 if stale or not servers else 0


if __name__ == "__main__":
    sys.exit(main())
