/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The nodes and cables that there are or should be, as plain data for the command. */
#ifndef FABRIC_LISTING_H
#define FABRIC_LISTING_H

#include <glib.h>

#include "fabric/inventory.h"
#include "fabric/subnet.h"

struct tg_listed_cable {
	struct tg_port_id ends[2];
	uint8_t state; /* enum tg_port_state: Down, Init or Active */
};

struct tg_listing {
	GArray *nodes; /* struct tg_node; one that is not there has no LID */
	GArray *cables; /* struct tg_listed_cable */
};

/* Declares an empty one that lasts as long as its scope. */
#define TG_LISTING(name) \
	__attribute__((cleanup(tg_listing_clear))) struct tg_listing name = tg_listing_empty()

struct tg_listing tg_listing_empty(void);
void tg_listing_clear(struct tg_listing *listing);

/* What is found, and then what is only expected, unless another cable is in one of its ports. */
void tg_listing_fill(struct tg_listing *listing, const struct tg_topology *found,
		     const struct tg_inventory_list *expected);

/* Each adapter's port is a node of its own. A cable that is down still joins its two ports. */
struct tg_subnet *tg_listing_subnet(const struct tg_listing *listing);

#endif
