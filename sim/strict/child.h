/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The life of the ibsim process. */
#ifndef SIM_STRICT_CHILD_H
#define SIM_STRICT_CHILD_H

#include <glib.h>

struct tg_child {
	int commands, replies; /* its console */
};

/* Neither it nor this process outlives the other. */
struct tg_child tg_child_start(const char *sockname, char *const *arguments);
void tg_child_stop(void);

#endif
