#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# For `trapguard events --follow --exec-every 1m --exec`. Drains a host in Slurm while one of its
# cables would harm a job, and resumes it when all of them are Active and sound. It goes by the
# present state of every host, so no missed event leaves one behind. It needs jq and scontrol.
set -euo pipefail

readonly MARK="trapguard:"
readonly FIRST_SWEEP_TRIES=100

# A master that has ended a sweep. Any other SM knows too little.
is_informed() {
	trapguard status --json | jq -e '.sm.state == "master" and (.inventory.pending | not)' >/dev/null
}

# From rows of ports to lines of a host and what is wrong with it. Muted cables do not count.
by_host() {
	jq -r "[.ports[] | select(.host and .muted_until == null) | {host, what: ($1)}]
		| group_by(.host)[] | [.[0].host, (map(.what) | unique | join(\", \"))] | @tsv"
}

case $(jq -r '.event // empty') in
active | quiet | summary) exit 0 ;;
started | master)
	for ((try = 0; try < FIRST_SWEEP_TRIES; try++)); do
		is_informed && break
		sleep 0.2
	done
	;;
esac
is_informed || exit 0

# Slurm's reason for each node, and then ours to drain it, or not yet to resume it.
declare -A reasons harms doubts
nodes=$(sinfo --noheader --Node --all --format='%N %E')
while read -r node reason; do
	[[ -z $node ]] || reasons[$node]=$reason
done <<<"$nodes"

# Any host can call itself anything, so only a node that Slurm has under this very name counts.
# shellcheck disable=SC2034 # notes stands for the caller's array
note() {
	local -n notes=$1
	local host what
	while IFS=$'\t' read -r host what; do
		[[ $host ]] || continue
		[[ ${reasons[$host]+known} ]] || host=${host%%.*}
		notes["$host"]=$what
	done <<<"$2"
}

rows=$(trapguard ports --json)
inactive=$(trapguard ports --inactive --json | by_host '"inactive"')
harmed=$(by_host 'if .state == "disabled" and (.unexplained | not) then "disabled"
	else .causes[] | select(. != "miswired") end' <<<"$rows")
unproven=$(by_host 'select(.causes != [] or .pending) | "unproven"' <<<"$rows")
note harms "$harmed"
note doubts "$inactive"$'\n'"$unproven"

for node in "${!reasons[@]}"; do
	reason=${reasons[$node]}
	wanted="$MARK InfiniBand link: ${harms[$node]-}"
	# What somebody else has drained is theirs to resume.
	[[ $reason == none || $reason == "$MARK"* ]] || continue
	if [[ ${harms[$node]-} ]]; then
		[[ $reason == "$wanted" ]] || scontrol update NodeName="$node" State=DRAIN Reason="$wanted"
	elif [[ $reason != none && -z ${doubts[$node]-} ]]; then
		scontrol update NodeName="$node" State=RESUME
	fi
done
