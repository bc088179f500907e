/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Reads an NDT file: CSV with the columns StartDevice, StartPort, EndDevice and EndPort, among any
 * others.
 */
#ifndef PLAN_NDT_H
#define PLAN_NDT_H

#include "plan/plan.h"

/* As the plan's last file. */
void tg_ndt_read(struct tg_plan *plan, const GString *text);

#endif
