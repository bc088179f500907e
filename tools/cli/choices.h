/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Options whose value is a list of names, such as --state noisy,held. */
#ifndef TOOLS_CLI_CHOICES_H
#define TOOLS_CLI_CHOICES_H

/*
 * Sets bit N of `chosen` for each use of names[N], in any letter case, with commas or spaces
 * between. `values` may be NULL; it and `names`, 32 at most, end with NULL. Returns an exit code,
 * and on a mistake lists the names.
 */
int tg_read_names(const char *option, char **values, const char *const *names,
		  unsigned int *chosen);

#endif
