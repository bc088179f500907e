/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Carries the steering's errands to the switches. For the router, under the lock of routing.h. */
#ifndef PLUGIN_STEER_UNICAST_H
#define PLUGIN_STEER_UNICAST_H

#include "plugin/osm/wire.h"
#include "plugin/steer/model.h"

struct tg_unicast_slot {
	struct tg_model *model; /* held; NULL while the slot is free */
	struct tg_table_request request;
};

/* Zeroed at first, but for the first two fields. */
struct tg_unicast {
	struct tg_wire *wire;
	struct tg_wakeup *wakeup;
	struct tg_unicast_slot slots[TG_UNICAST_SLOTS];
	unsigned int out;
	bool surveyed;
};

/* Sends an SMP to a switch of the model, by a way that avoids what its routes do. */
void tg_unicast_send_to(struct tg_wire *wire, unsigned int slot, const struct tg_model *model,
			uint32_t at, struct tg_packet packet, struct tg_wakeup *wakeup);

/* Takes the answers, and returns whether any is a survey's. `present` may be NULL. */
bool tg_unicast_collect(struct tg_unicast *unicast, struct tg_model *present);

/* Until `window` are out, or there are no more. */
void tg_unicast_send(struct tg_unicast *unicast, struct tg_model *model, unsigned int window);

/* True once, when the last survey that was out has been answered. */
bool tg_unicast_end_surveys(struct tg_unicast *unicast);

void tg_unicast_clear(struct tg_unicast *unicast);

#endif
