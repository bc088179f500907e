/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Tells of entries of the protect list that protect nothing. */
#ifndef PLUGIN_SENSE_PROTECT_H
#define PLUGIN_SENSE_PROTECT_H

#include "plugin/core.h"

/* After a sweep that found news, or new options. It raises an event for each that is new. */
void tg_protect_review(struct tg_core *core);

#endif
