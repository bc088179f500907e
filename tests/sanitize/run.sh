#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Usage: run.sh asan|tsan TEST...
# Builds the project with a sanitizer in ./sanitize-KIND, and runs the tests there. Every process
# writes its reports to one folder, so that a report fails the run whatever the test made of it.
set -euo pipefail

MOST_LEFT_AT_EXIT=40 # MADs under way; a leak in a storm leaves far more

kind=$1
shift
here=$(cd "$(dirname "$0")" && pwd)
case $kind in
asan) flags='-fsanitize=address,undefined -fno-sanitize-recover=all' ;;
tsan) flags='-fsanitize=thread' ;;
*) echo "$0: '$kind' is neither asan nor tsan" >&2 && exit 2 ;;
esac

mkdir -p "sanitize-$kind"
cd "sanitize-$kind"
unset MAKEFLAGS MAKELEVEL
# gcc, because it links a shared object to a shared runtime, which opensm can be given.
[[ -f Makefile ]] || "$here/../../configure" -q CC=gcc CFLAGS="-Og -g1 -fno-omit-frame-pointer $flags"
make -s -j"$(nproc)" >/dev/null

reports=$PWD/reports
rm -rf "$reports"
mkdir "$reports"
TG_SANITIZER_RUNTIME=$(gcc -print-file-name="lib$kind.so")
export TG_SANITIZER_RUNTIME
export G_SLICE=always-malloc # GLib's own allocator would hide faults
export ASAN_OPTIONS="log_path='$reports/asan':suppressions='$here/asan.supp'"
ASAN_OPTIONS+=:detect_stack_use_after_return=1
export LSAN_OPTIONS="suppressions='$here/lsan.supp'"
export UBSAN_OPTIONS="log_path='$reports/ubsan':print_stacktrace=1"
export TSAN_OPTIONS="log_path='$reports/tsan':suppressions='$here/tsan.supp':exitcode=0"

# Only the programs that will run are built.
programs=
for test; do
	[[ $test == *.py ]] || programs+=" $test"
done
# Older runtimes cannot start under the wide address randomization of newer kernels.
fixed=(setarch -R)
"${fixed[@]}" true 2>/dev/null || fixed=(env)
status=0
"${fixed[@]}" make -s -j"$(nproc)" check TESTS="$*" VERBOSE=1 check_PROGRAMS="$programs" \
	check_LTLIBRARIES='tests/fabric/librecorder.la tests/fabric/libsim-fixes.la' || status=1

# A log with nothing but the table of suppressed leaks is no report, unless a count of OpenSM's is high.
faulty=$(find "$reports" -type f -exec awk -v most=$MOST_LEFT_AT_EXIT '
	/^ *[0-9]+ +[0-9]+ [a-z_]+$/ && $1 <= most { next }
	/^ *[0-9]+ +[0-9]+ libibnetdisc\.so$/ { next }
	!/^(-*|Suppressions used:| *count +bytes template)$/ { print FILENAME; nextfile }' {} +)
if [[ $faulty ]]; then
	xargs -d '\n' head -v -n 100 <<<"$faulty"
	echo "FAIL: $kind has reports, in $reports"
	exit 1
fi
echo "PASS: $kind has no reports"
exit $status
