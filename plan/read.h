/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Adds a file to a plan, whichever kind it is. */
#ifndef PLAN_READ_H
#define PLAN_READ_H

#include "plan/plan.h"

/* What is wrong goes to the plan's problems. The text is changed. */
void tg_plan_read(struct tg_plan *plan, const char *path, GString *text);

#endif
