# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Options, flags, exit codes and symbols are those of each release."""

import re

import interface
from compare import differences

SAMPLES = {"TIME": "1s", "WHEN": "1h", "KIND[,KIND]": "held", "STATE[,STATE]": "held",
           "N[,N]": "129", "GUID": "0x1", "TRUE|FALSE": "TRUE", "NODE/PORT": "leaf/1"}


def test_defaults_and_the_json_of_check_config(release, tmp_path):
    old = release.json("check-config.json")
    new = {words: interface.check_config(tmp_path, words) for words in old}
    assert list(differences(old, new)) == []


def test_what_each_option_takes(release, tmp_path):
    old = release.json("options.json")
    new = {key: {text: interface.option_outcome(tmp_path, key, text) for text in texts}
           for key, texts in old.items()}
    assert list(differences(old, new)) == []


def flag_faults(folder, command, flags):
    """Every line has --help or a wrong flag in it, so that no command does its work."""
    def run(*arguments):
        return interface.run(folder, *interface.argv_of(command), *arguments, "--help")

    help_text, complaint = run().stdout, run("--nonsense").stderr
    for spellings, value in flags.items():
        short, _, long = spellings.rpartition(" ")
        sample = [SAMPLES.get(value, "1")] if value else []
        forms = [[flag, *sample] for flag in spellings.split()]
        for form in forms + [[f"{long}={each}"] for each in sample]:
            if run(*form).returncode:
                yield f"{command} refuses {form}"
        # After a flag without a value, the wrong flag is the first mistake, as it is alone.
        for flag in spellings.split() if long not in ("--help", "--version") else ():
            if (run(flag, "--nonsense").stderr == complaint) == bool(value):
                yield f"{command} {flag} {'no longer' if value else 'now'} takes a value"
        if short and not re.search(rf"{short}\b.*{long}(?![\w-])", help_text):
            yield f"{command} {short} is no longer short for {long}"


def test_flags_are_accepted(release, tmp_path):
    assert [fault for command, flags in release.json("flags.json").items()
            for fault in flag_faults(tmp_path, command, flags)] == []


def test_exit_status_without_a_plugin(release, tmp_path):
    old = release.json("exit-status.json")
    assert {line: interface.exit_status(tmp_path, line) for line in old} == old


def test_event_names_are_known(release, tmp_path):
    """A name that is not known is a mistake, with status 2. Else it finds no plugin."""
    assert [name for name in release.json("event-names.json")
            if interface.exit_status(tmp_path, f"events --event {name}") != 1] == []


def test_symbols_and_their_versions(release):
    old = release.json("symbols.json")
    new = {library: interface.exports(library) for library in old}
    assert list(differences(old, new)) == []
    assert new[interface.PLUGIN] == old[interface.PLUGIN]
