"""The reference of the `negation-parsing` commands, made from their argparse parsers."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from importlib import import_module

from negation_parsing import cli


def reference() -> str:
    """A section for each command. An option that several have alike is listed once, at the end."""
    arguments = {command: _arguments_of(command) for command in cli.COMMANDS}
    commands_by_option: dict[str, list[str]] = defaultdict(list)
    for command, actions in arguments.items():
        for action in actions:
            if action.option_strings:
                commands_by_option[_item(action)].append(command)
    shared = {item: names for item, names in commands_by_option.items() if len(names) > 1}

    paragraphs = []
    for command, actions in arguments.items():
        own = [_item(action) for action in actions if action.help and _item(action) not in shared]
        summary = f"`{_usage(command, actions)}`: {cli.COMMANDS[command]}."
        paragraphs += [f"## {command}", summary, "\n".join(own)]

    options_by_commands: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for item, names in shared.items():
        options_by_commands[tuple(names)].append(item)
    paragraphs.append("## Shared options")
    for commands, items in options_by_commands.items():
        *others, last = (f"`{command}`" for command in commands)
        paragraphs += [f"For {', '.join(others)} and {last}:", "\n".join(items)]
    return "\n" + "".join(f"{paragraph}\n\n" for paragraph in paragraphs if paragraph)


def _arguments_of(command: str) -> list[argparse.Action]:
    parser = argparse.ArgumentParser(add_help=False)
    import_module(f"{cli.__name__}.{command.replace('-', '_')}").add_arguments(parser)
    return [action for action in parser._actions if action.help != argparse.SUPPRESS]


def _usage(command: str, actions: Sequence[argparse.Action]) -> str:
    """The command with its positional arguments and required options."""
    words = [command]
    for action in actions:
        if not action.option_strings:
            value = _value(action) + ("..." if action.nargs in ("+", "*") else "")
            words.append(f"[{value}]" if action.nargs == "?" else value)
        elif action.required:
            words += [action.option_strings[0], _value(action)]
    return " ".join(words)


def _item(action: argparse.Action) -> str:
    words = ["/".join(action.option_strings), "" if action.nargs == 0 else _value(action)]
    name = f"- `{' '.join(filter(None, words))}`"
    if not action.help:
        return name
    values = vars(action) | {"choices": ", ".join(action.choices or ())}
    return f"{name}: " + (action.help % values).replace("*", r"\*")


def _value(action: argparse.Action) -> str:
    if action.metavar:
        return str(action.metavar)
    if action.choices:
        return "{" + ",".join(action.choices) + "}"
    return action.dest.upper()


TABLES = {"commands": reference}
