/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Turns a site's dump and the options of `trapguard demo` into arguments for the script. */
#ifndef TOOLS_DEMO_REHEARSAL_H
#define TOOLS_DEMO_REHEARSAL_H

#include <glib.h>
#include <stdbool.h>

/* The options that need a dump. */
extern const GOptionEntry tg_rehearsal_options[];

bool tg_rehearsal_options_given(void);

/* Adds to `arguments` those that trapguard-rehearsal.sh describes. Returns an exit code. */
int tg_rehearsal_prepare(const char *dump, GPtrArray *arguments);

#endif
