"""Makes test cases from a seed: a valid entry, changed in up to three ways, or a valid file, changed in one."""

import copy
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

import vocabulary as words
from vocabulary import CLAUDE, OPENCODE, OPENCODE_2, URL, Entry, Json, Raw

FILE_NAMES = {CLAUDE: ".mcp.json", OPENCODE: "opencode.json", OPENCODE_2: "opencode.json"}
ROOT_KEYS = {CLAUDE: "mcpServers", OPENCODE: "mcp", OPENCODE_2: "mcp"}
# How often an entry goes under "mcp.servers".
GROUPED_SHARE = {CLAUDE: 0.0, OPENCODE: 0.15, OPENCODE_2: 0.5}


@dataclass
class Case:
    host: str
    name: str
    entry: Json
    changes: list[str] = field(default_factory=list)
    # Under OpenCode's "mcp.servers".
    grouped: bool = False
    # False for a file without servers, and for an entry that only switches a server of another file.
    defines_server: bool = True
    # The whole file, for a case that cannot share one.
    text: str | None = None


def dump(value: Json) -> str:
    if isinstance(value, Raw):
        return value.text
    if isinstance(value, dict):
        return "{" + ", ".join(f"{dump(key)}: {dump(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(dump, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def render(cases: list[Case]) -> str:
    """Returns the file that holds these cases, all of one host."""
    if cases[0].text is not None:
        return cases[0].text
    servers: Entry = {case.name: case.entry for case in cases if not case.grouped}
    if group := {case.name: case.entry for case in cases if case.grouped}:
        servers["servers"] = group
    return dump({ROOT_KEYS[cases[0].host]: servers})


def valid_entry(rng: Random, host: str, local: bool) -> Entry:
    program, *args = rng.choice([["npx", "-y", "notes-mcp@1.4.0"], ["uvx", "notes-mcp==0.9.2"], ["./bin/server"]])
    entry: Entry
    optional: Entry
    if not local:
        kind = rng.choice(["http", "http", "streamable-http", "sse", "ws"]) if host == CLAUDE else "remote"
        entry, optional = {"type": kind, "url": URL}, {"headers": {"X-Team": "acme"}, "oauth": {"clientId": "app"}}
    elif host == CLAUDE:
        entry, optional = {"command": program, "args": [*args]}, {"type": "stdio", "env": {"LOG": "debug"}}
    else:
        entry, optional = {"type": "local", "command": [program, *args]}, {"environment": {"LOG": "debug"}, "cwd": "."}
    optional |= {"timeout": 60000, "alwaysLoad" if host == CLAUDE else "enabled": True}
    return entry | {key: value for key, value in optional.items() if rng.random() < 0.3}


class Mutator:
    """Each public method changes the entry in one way."""

    def __init__(self, rng: Random, case: Case, entry: Entry, local: bool) -> None:
        self.rng, self.case, self.entry, self.local = rng, case, entry, local
        self.env_key = "env" if case.host == CLAUDE else "environment"

    def _value(self, values: list[Json]) -> Json:
        return copy.deepcopy(self.rng.choice(values))

    def _object(self, key: str) -> Entry:
        found = self.entry.get(key)
        self.entry[key] = inner = found if isinstance(found, dict) else {}
        return inner

    def _key(self) -> str:
        return self.rng.choice([*self.entry] or ["type"])

    def _variable(self, name: str) -> str:
        return self.rng.choice(words.VARIABLE_FORMS).replace("=", words.VARIABLES[name]).replace("@", name)

    def _set_program(self, program: str) -> None:
        self.entry["command"] = program if self.case.host == CLAUDE else [program]

    def _retype(self, key: str) -> None:
        value = self._value(words.ANY_VALUE)
        # Whether a program or folder of some name exists depends on the machine.
        while key in ("command", "cwd") and value in ("true", "60000"):
            value = self._value(words.ANY_VALUE)
        self.entry[key] = value

    def retype_present_key(self) -> None:
        self._retype(self._key())

    def retype_any_key(self) -> None:
        self._retype(self.rng.choice(words.OWN_KEYS[self.case.host]))

    def retype_item(self) -> None:
        key = self.rng.choice([self.env_key, "args" if self.case.host == CLAUDE else "command"]) if self.local else "headers"
        found, value = self.entry.get(key), self._value(words.ANY_VALUE)
        if isinstance(found, list):
            self.entry[key] = [*(found or ["npx"]), value]
        else:
            self._object(key)["EXTRA"] = value

    def drop_key(self) -> None:
        self.entry.pop(self._key(), None)

    def misspell_key(self) -> None:
        key = self._key()
        at = self.rng.randrange(len(key))
        typos = [key.upper(), key.capitalize(), key + "s", key + " ", key[:at] + key[at] + key[at:], "_" + key]
        self.entry[self.rng.choice(typos + words.SYNONYMS.get(key, []) * 2)] = self.entry.pop(key, None)

    def add_key(self) -> None:
        key = self.rng.choice([*words.KEYS])
        self.entry[key] = self._value(words.KEYS[key])

    def respell_type(self) -> None:
        self.entry["type"] = self.rng.choice(words.TYPES[:7] if self.rng.random() < 0.4 else words.TYPES)

    def command_and_url(self) -> None:
        self.entry = valid_entry(self.rng, self.case.host, not self.local) | self.entry
        self.case.entry = self.entry
        if self.rng.random() < 0.3:
            self.entry.pop("type", None)

    def other_hosts_entry(self) -> None:
        self.case.entry = self.entry = valid_entry(self.rng, OPENCODE if self.case.host == CLAUDE else CLAUDE, self.local)

    def target(self) -> None:
        if self.local:
            self._set_program(self.rng.choice(words.COMMANDS))
        else:
            self.entry["url"] = self.rng.choice(words.URLS)

    def variable_in_target(self) -> None:
        if self.local:
            self._set_program(self._variable("PROGRAM"))
        else:
            port, tenant = self._variable("PORT"), self._variable("TENANT")
            if port in ("{env: PORT}", "{env:PORT:-3111}"):  # OpenCode makes these empty, which leaves a valid URL of another server
                port = "{env:PORT}"
            self.entry["url"] = self.rng.choice([self._variable("ENDPOINT"), f"http://127.0.0.1:{port}/mcp", f"{URL}/{tenant}", f"{URL}?t={tenant}"])
            if self.rng.random() < 0.1:
                self.entry["url"] = "{file:endpoint.txt}"

    def variable_elsewhere(self) -> None:
        self._object(self.env_key if self.local else "headers")["TENANT"] = self._variable("TENANT")

    def header_or_env(self) -> None:
        if self.local:
            self._object(self.env_key)[self.rng.choice(words.ENV_NAMES)] = self.rng.choice(words.HEADER_VALUES)
        elif self.rng.random() < 0.5:
            self._object("headers")[self.rng.choice(words.HEADER_NAMES)] = "acme"
        else:
            self._object("headers")["X-Team"] = self.rng.choice(words.HEADER_VALUES)

    def oauth_or_folder(self) -> None:
        if self.local:
            self.entry["cwd"] = self.rng.choice(words.FOLDERS)
        else:
            key = self.rng.choice([*words.OAUTH])
            self._object("oauth")[key] = self._value(words.OAUTH[key] if self.rng.random() < 0.6 else words.ANY_VALUE)

    def timeout(self) -> None:
        self.entry["timeout"] = self._value(words.TIMEOUTS + ([1, 30, 120] if self.case.host == CLAUDE else []))

    def switch(self) -> None:
        for key in self.rng.choice([["enabled"], ["disabled"], ["enabled", "disabled"]]):
            self.entry[key] = self._value([True, False, True, False, "false", 0])

    def rename(self) -> None:
        self.case.name = self.rng.choice(words.NAMES)

    def reshape(self) -> None:
        shapes: list[Json] = [[self.entry], {"notes": self.entry}, {"transport": self.entry}, {"mcpServers": {"notes": self.entry}}]
        self.case.entry = self._value(shapes * 3 + words.ANY_VALUE)


MUTATIONS: list[Callable[[Mutator], None]] = [
    *[Mutator.retype_present_key, Mutator.retype_any_key, Mutator.add_key, Mutator.target] * 3,
    *[Mutator.respell_type, Mutator.variable_in_target, Mutator.header_or_env, Mutator.oauth_or_folder, Mutator.misspell_key] * 2,
    *[Mutator.timeout, Mutator.switch, Mutator.rename] * 2,
    Mutator.retype_item, Mutator.drop_key, Mutator.command_and_url, Mutator.other_hosts_entry, Mutator.variable_elsewhere, Mutator.reshape,
]  # fmt: skip


def entry_case(rng: Random, host: str, name: str) -> Case:
    if host != CLAUDE and rng.random() < 0.03:
        switch: Entry = {"enabled": rng.choice([True, False])}
        extra = rng.choice([None, None, "timeout", "environment", "headers", "description"])
        return Case(host, name, switch | ({extra: words.KEYS[extra][0]} if extra else {}), ["switch_only"], defines_server=False)
    local = rng.random() < 0.45
    entry = valid_entry(rng, host, local)
    case = Case(host, name, entry, grouped=rng.random() < GROUPED_SHARE[host])
    mutator = Mutator(rng, case, entry, local)
    for mutate in rng.choices(MUTATIONS, k=rng.choice([1, 1, 1, 1, 2, 2, 3])):
        mutate(mutator)
        case.changes.append(mutate.__name__)
    # Which protocol a server speaks is not in the file, so the stand-in is asked for the one that the entry names.
    url = mutator.entry.get("url")
    if mutator.entry.get("type") == "sse" and isinstance(url, str):
        mutator.entry["url"] = as_sse(url)
    return case


def as_sse(url: str) -> str:
    """The stand-in speaks SSE on a path that ends in /sse."""
    if "ENDPOINT" in url:
        return url + "/sse"
    return re.sub(r"(:3111$|mcp[^?#>\"]*?(?=$|[?#>\"]| $))", r"\1/sse", url, count=1)


def file_case(rng: Random, host: str, name: str) -> Case:
    local = rng.random() < 0.5
    entry = valid_entry(rng, host, local)
    if entry.get("type") == "sse":
        entry["url"] = as_sse(URL)
    key = ROOT_KEYS[host]
    servers: Entry = {name: entry}
    root: Entry = {key: servers}
    text = json.dumps(root, indent=2) + "\n"

    def replace(pattern: str, new: str) -> str:
        found = rng.choice(list(re.finditer(pattern, text)))
        return text[: found.start()] + found.expand(new) + text[found.end() :]

    def with_member(member: str) -> str:
        return text.replace(f'"{name}": {{', f'"{name}": {{{member},')

    shapes: list[Json] = [servers, entry, [root], {key: [entry]}, {key: root}, {"mcp": {"servers": servers}}, {"settings": root}]
    setting = rng.choice([*words.SETTINGS])
    with_server: dict[str, list[str]] = {
        "comment": [replace(r"\n", " // note\n"), replace(r"\n", " /* note */\n"), replace(r"\n", " # note\n"), text + "/* note"],
        "comma": [replace(r"\n *[}\]](?=.|\n.)", r",\g<0>"), replace(r",\n", "\n"), replace(r",\n", ",,\n"), text.rstrip() + ","],
        "quotes": [replace(r'"(\w+)":', r"\1:"), replace(r'"(\w+)"', r"'\1'"), replace(r'"(\w+)"', r"“\1”"), replace(r'":', ":")],
        "brackets": [replace(r"\}", ""), text + "}", text + text, text[: rng.randrange(1, len(text) - 2)], text.strip()[1:-1], f"```json\n{text}```\n"],
        "space": ["\ufeff" + text, text.replace("\n", "\r\n"), text.replace("  ", "\t"), replace(": ", ":\u00a0"), replace(": ", ":\f")],
        "literal": [with_member(f'"note": {value}') for value in ("True", "NaN", "01", "+1", "1.", "-0", r'"C:\Users"', r'"\u00e9\/"', '"a\tb"', "undefined")],
        "bare_variable": [with_member(member) for member in ('"enabled": {env:ON}', '"timeout": {env:LIMIT}', '"timeout": ${LIMIT}')],
        "duplicate": [text.replace("{", f'{{"{key}": 1,', 1), text.replace(f'"{name}":', f'"{name}": null, "{name}":'), with_member('"command": 1' if local else '"url": 1')],
        "root_key": [dump({rng.choice(words.ROOT_KEYS): servers})],
        "root_shape": [dump(shape) for shape in shapes],
        "setting": [dump(root | {setting: value}) for value in words.SETTINGS[setting]],
    }  # fmt: skip
    if rng.random() < 0.1:
        empty = ["", " \n", "// nothing\n", "{}", "[]", "null", dump({key: {}}), dump({key: None}), dump({key: []})]
        return Case(host, name, entry, ["no_servers"], defines_server=False, text=rng.choice(empty))
    change = rng.choice([*with_server, "setting"])
    return Case(host, name, entry, [change], text=rng.choice(with_server[change]))


def generate(hosts: list[str], seed: int, count: int, file_share: float) -> list[Case]:
    """Returns distinct cases, for each host in turn."""
    rng = Random(seed)
    cases: dict[tuple[str, str], Case] = {}
    while len(cases) < count:
        host, name = hosts[len(cases) % len(hosts)], f"s{len(cases)}"
        case = (file_case if rng.random() < file_share else entry_case)(rng, host, name)
        cases.setdefault((host, render([case]).replace(f'"{name}"', "")), case)
    return list(cases.values())
