#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Usage: run.sh 'LIBFUZZER-FLAGS' PROGRAM...
# Runs one fuzzer after another, and prints "PASS:" or "FAIL:" for each. An input that fails is
# kept beside its program. tests/fuzz/NAME.dict, if there is one, is NAME's dictionary, and
# tests/fuzz/seeds/NAME.* are its first inputs.
set -u
shopt -s nullglob

read -ra flags <<<"$1"
shift
status=0
for program; do
	name=${program##*/}
	dictionary=$(dirname "$0")/$name.dict
	# Long inputs from the start: a short run would otherwise never get past a few bytes.
	own=(-timeout=60 -len_control=0 "-artifact_prefix=$program-")
	[[ ! -f $dictionary ]] || own+=("-dict=$dictionary")
	seeds=("$(dirname "$0")/seeds/$name".*)
	((!${#seeds[@]})) || own+=("-seed_inputs=$(IFS=, && echo "${seeds[*]}")")
	if "$program" "${own[@]}" "${flags[@]}" >"$program.log" 2>&1; then
		echo "PASS: fuzz $name ($(tail -n 1 "$program.log"))"
	else
		grep -v '^#[0-9]' "$program.log" | tail -n 80
		echo "FAIL: fuzz $name"
		status=1
	fi
done
exit $status
