/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A line of the state file's format 1, which holds only links that are off. */
#ifndef RECORD_STATE_1_H
#define RECORD_STATE_1_H

#include "cable/budget.h"
#include "record/json.h"

/* Fills a zeroed record. That format has no budget but its links, so the link is charged to it. */
bool tg_state_1_read(const json_t *json, struct tg_record *record, struct tg_budget *budget,
		     char why[TG_WHY_SIZE]);

#endif
