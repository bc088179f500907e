#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# For `trapguard events --follow --exec`. Drains a host in Slurm while any of its cables is bad or
# disabled, and resumes it when none is. Muted cables do not count. It needs jq and scontrol.
set -euo pipefail

readonly MARK="trapguard:"

event=$(cat)
host=$(jq -r '.host // empty' <<<"$event")
[[ $host ]] || exit 0
case $(jq -r .event <<<"$event") in
active | quiet | summary | down | up) exit 0 ;;
esac

# Any host can call itself anything, so only a node that Slurm has under this very name counts.
node=$(sinfo --noheader --Node --all --format=%N |
	grep -Fx -e "$host" -e "${host%%.*}" | sort -u | tail -n 1) || true
[[ $node ]] || exit 0

# By the present state and not by the event, as a host may have several adapters.
trouble=$(trapguard ports --json | jq -r --arg host "$host" '
	[.ports[] | select(.host == $host and .muted_until == null and (.unexplained | not))
	| if .state == "disabled" then "disabled" else .causes[] end] | unique | join(", ")')
reason=$(sinfo --noheader --Node --all --nodes="$node" --format=%E | sort -u)

# What somebody else has drained is theirs to resume.
[[ $reason == none || $reason == "$MARK"* ]] || exit 0
if [[ $trouble ]]; then
	scontrol update NodeName="$node" State=DRAIN Reason="$MARK InfiniBand link: $trouble"
elif [[ $reason != none ]]; then
	scontrol update NodeName="$node" State=RESUME
fi
