"""The program's commands, chains and flags, as `oddwalk list commands --json` declares them."""

import functools
import json
import keyword
from collections.abc import Sequence
from typing import NamedTuple

from . import _program
from ._errors import Error


def python_name(name: str) -> str:
    """Return the identifier for a command, a flag or a key: max_states for max-states, and from_ for from."""
    name = name.replace("-", "_")
    return name + "_" if keyword.iskeyword(name) else name


class Flag(NamedTuple):
    name: str
    description: str
    aliases: Sequence[str] = ()
    value: str = ""  # what help calls it, such as FILE; a switch has none
    default: str = ""
    repeats: bool = False


class Command(NamedTuple):
    name: str
    description: str
    details: str
    example: str
    operands: str
    flags: list[Flag]
    chains: dict[str, list[Flag]]  # the further flags of each chain that it takes

    def keywords(self, chain: str) -> dict[str, Flag]:
        """Return the flags that the command takes with a chain, by all their Python names."""
        flags = self.chains.get(chain, []) + self.flags
        return {python_name(name): flag for flag in flags for name in (flag.name, *flag.aliases)}

    def takes(self, name: str) -> bool:
        return any(flag.name == name for flag in self.flags)


class Chain(NamedTuple):
    name: str
    states: str  # their kind


class Declarations(NamedTuple):
    commands: dict[str, Command]  # by Python name
    chains: dict[str, Chain]  # by name and by alias


@functools.cache
def load() -> Declarations:
    run = _program.run(["list", "commands", "--json"])
    if run.code != _program.DONE:
        raise Error(f"{_program.program()} does not list its commands, and may be too old: {run.error()}")
    listing = json.loads(run.output)
    flags = [Flag(**{key: flag[key] for key in Flag._fields if key in flag}) for flag in listing["flags"]]
    commands = {
        python_name(command["name"]): Command(
            name=command["name"],
            description=command["description"],
            details=command["details"],
            example=command["example"],
            operands=command.get("operands", ""),
            flags=[flags[i] for i in command["flags"]],
            chains={chain: [flags[i] for i in places] for chain, places in command.get("chains", {}).items()},
        )
        for command in listing["commands"]
    }
    chains = {
        name: Chain(chain["name"], chain["states"])
        for chain in listing["chains"]
        for name in (chain["name"], *chain.get("aliases", ()))
    }
    return Declarations(commands, chains)
