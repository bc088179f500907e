/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The state of a link at one of its ends, from PortInfo. */
#ifndef TOOLS_EXPLAIN_LINK_H
#define TOOLS_EXPLAIN_LINK_H

#include "trap/training.h"

#define TG_PHYSICAL_DISABLED 3
#define TG_PHYSICAL_LINK_UP 5

struct tg_link {
	bool known;
	uint8_t state;
	uint8_t physical_state;
	uint8_t vls; /* how many data VLs are operational; 0 if the field is not valid */
	struct tg_training training;
};

struct tg_link tg_link_decode(uint8_t *port_info, unsigned int capabilities);

/* Width, speed and VLs mean nothing unless it is. */
static inline bool tg_link_is_up(const struct tg_link *link)
{
	return link->known && link->physical_state == TG_PHYSICAL_LINK_UP;
}

enum tg_link_fact {
	TG_LINK_STATE,
	TG_LINK_PHYSICAL,
	TG_LINK_WIDTH,
	TG_LINK_SPEED,
	TG_LINK_VLS,
};

/* As text, or NULL if it is not known. */
const char *tg_link_fact(const struct tg_link *link, enum tg_link_fact fact);

#endif
