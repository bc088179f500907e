/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* How each type of option is read, written and described. */
#ifndef CONFIG_OPTION_TYPES_H
#define CONFIG_OPTION_TYPES_H

#include "config/options.h"

struct tg_option_methods {
	/* Leaves `field` alone if it fails. */
	bool (*parse)(const struct tg_option *option, const char *text, void *field);
	char *(*format)(const void *field);
	char *(*describe)(const struct tg_option *option);
};

/* By enum tg_option_type. */
extern const struct tg_option_methods tg_option_types[];

#endif
