#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Usage: build-released.sh
# Builds the command and the plugin of each release that has fixtures, from git, in ./released/VERSION.
# Exits with 77 if the history does not have them all.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
export GIT_DIR=$here/../../.git
unset MAKEFLAGS MAKELEVEL

build() {
	autoreconf -i &&
		./configure --disable-dependency-tracking CFLAGS=-O0 &&
		make -j"$(nproc)" tools/trapguard plugin/libtrapguard.la
}

for file in "$here"/*/commit; do
	commit=$(<"$file")
	folder=released/$(basename "$(dirname "$file")")
	[[ ! -x $folder/tools/trapguard || ! -f $folder/plugin/libtrapguard.la ]] || continue
	git cat-file -e "$commit" 2>/dev/null || exit 77
	rm -rf "$folder"
	mkdir -p "$folder"
	git archive "$commit" | tar -x -C "$folder"
	(cd "$folder" && build) >"$folder.log" 2>&1 || { cat "$folder.log" >&2 && exit 1; }
done
