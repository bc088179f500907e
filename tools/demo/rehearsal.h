/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Turns a site's dump and the options of `trapguard demo` into arguments for the script. */
#ifndef TOOLS_DEMO_REHEARSAL_H
#define TOOLS_DEMO_REHEARSAL_H

#include "tools/cli/options.h"

/* The options that need a dump. */
extern const struct tg_option_group tg_rehearsal_options;

bool tg_rehearsal_options_given(void);

/* Adds to `arguments` those that trapguard-rehearsal.sh describes. Exits on a mistake. */
void tg_rehearsal_prepare(const char *dump, GPtrArray *arguments);

#endif
