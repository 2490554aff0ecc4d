"""Makes a function, with its signature and its help, of a command's declaration."""

import shlex
import textwrap
from collections.abc import Callable
from typing import Any

from ._call import call
from ._declarations import Command, Flag, python_name


def function_of(command: Command) -> Callable[..., Any]:
    def with_chain(chain: str, **keywords: Any) -> Any:
        return call(command, [chain], keywords)

    def with_operands(*operands: Any, **keywords: Any) -> Any:
        return call(command, operands, keywords)

    function: Any = with_chain if command.chains else with_operands
    function.__name__ = function.__qualname__ = python_name(command.name)
    function.__module__ = "oddwalk"
    function.__doc__ = _help(command)
    function.__signature__ = _signature(command)
    return function  # type: ignore[no-any-return]


def _chain_flags(command: Command) -> dict[str, Flag]:
    """Return the flags of all chains, each as the first chain that has it words it."""
    flags: dict[str, Flag] = {}
    for own in command.chains.values():
        for flag in own:
            flags.setdefault(flag.name, flag)
    return flags


def _signature(command: Command) -> Any:
    from inspect import Parameter, Signature

    parameters = []
    if command.chains:
        parameters.append(Parameter("chain", Parameter.POSITIONAL_OR_KEYWORD))
    elif command.operands:
        parameters.append(Parameter("operands", Parameter.VAR_POSITIONAL))
    for name in dict.fromkeys([*(flag.name for flag in command.flags), *_chain_flags(command)]):
        parameters.append(Parameter(python_name(name), Parameter.KEYWORD_ONLY, default=None))
    return Signature(parameters)


def _help(command: Command) -> str:
    parts = [
        command.description[0].upper() + command.description[1:] + ".",
        command.details,
        "Example: " + _example(command),
    ]
    if command.operands:
        parts.append("Operands: " + command.operands)
    if command.flags:
        parts.append("Keywords:\n" + "\n".join(map(_flag_help, command.flags)))
    if command.chains:
        parts.append("Keywords of the chains:\n" + "\n".join(map(_flag_help, _chain_flags(command).values())))
        parts.append("Chains, and the keywords of each:\n" + "\n".join(_chain_help(command)))
    return "\n\n".join(parts)


def _entry(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent=" " * 4, subsequent_indent=" " * 8, break_on_hyphens=False)


def _flag_help(flag: Flag) -> str:
    if flag.name == "json":
        return _entry("json=True|False: return what the JSON holds, or else the command's text")
    default = f" (default: {flag.default})" if flag.default else ""
    inline = "; or True, to have it in the result" if flag.name == "plot" else ""
    return _entry(f"{python_name(flag.name)}={flag.value or True}: {flag.description}{default}{inline}")


def _chain_help(command: Command) -> list[str]:
    return [
        _entry(f"{chain}: {', '.join(python_name(flag.name) for flag in flags)}")
        for chain, flags in command.chains.items()
    ]


def _example(command: Command) -> str:
    """Rewrite the command's example as a call."""
    words = shlex.split(command.example)[2:]
    flags = command.keywords(words[0] if command.chains else "")
    operands, keywords = [], []
    rest = iter(words)
    for word in rest:
        name = python_name(word.removeprefix("--"))
        if word.startswith("--") and name in flags:
            keywords.append(f"{name}={next(rest, '') if flags[name].value else True!r}")
        else:
            operands.append(repr(word))
    return f"oddwalk.{python_name(command.name)}({', '.join(operands + keywords)})"
