#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Usage: slurm-job-path.sh JOB [OPTION...]
# Says whether the fabric had trouble between the nodes of a Slurm job while that job ran. The
# options go to `trapguard path`, so run this where the plugin or `trapguard watch` runs.
set -euo pipefail

fail() {
	echo "${0##*/}: $*" >&2
	exit 1
}

[[ ${1-} =~ ^[0-9]+([_+][0-9]+)?$ ]] || fail "give a job's number, such as 1234 or 1234_7"
job=$1
shift

# The controller forgets a job some minutes after its end, and then only the accounting has it.
export SLURM_TIME_FORMAT=%s
facts=$(squeue --noheader --states=all --jobs="$job" --format='%N|%S|%e' 2>/dev/null) || true
[[ $facts ]] ||
	facts=$(sacct --noheader --allocations --parsable2 --jobs="$job" --format=NodeList,Start,End) ||
	true
[[ $facts ]] || fail "Slurm does not know job $job"
[[ $facts != *$'\n'* ]] || fail "job $job has several parts; name one, such as ${job}_1 or $job+0"

IFS='|' read -r nodes start end <<<"$facts"
[[ $nodes && $nodes != None* && $start =~ ^[0-9]+$ ]] || fail "job $job has not started"

# Slurm counts whole seconds. A running job's end is unknown, or lies in the future.
period=(--since "@$start")
[[ ! $end =~ ^[0-9]+$ ]] || period+=(--until "@$((end + 1))")
exec trapguard path "${period[@]}" "$@" -- "$nodes"
