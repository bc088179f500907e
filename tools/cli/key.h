/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A key from the command line, which ps shows, or from a file. No message ever repeats it. */
#ifndef TOOLS_CLI_KEY_H
#define TOOLS_CLI_KEY_H

#include "tools/cli/options.h"

struct tg_given_key {
	char *text;
	char *file;
};

/* --NAME and --NAME-file. */
#define TG_KEY_OPTIONS(name, letter, to, help)            \
	TG_VALUE(name, letter, &(to)->text, help, "KEY"), \
		TG_VALUE(name "-file", 0, &(to)->file,    \
			 "The same from a file, which ps does not show", "FILE")

/* 0 if neither option is given. After a mistake it does not return. */
uint64_t tg_key_option(const char *option, const struct tg_given_key *given);

#endif
