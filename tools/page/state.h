/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The present state of a fabric, as the page of `scan` or of `report` shows it. No I/O. */
#ifndef TOOLS_PAGE_STATE_H
#define TOOLS_PAGE_STATE_H

#include "fabric/subnet.h"
#include "tools/explain/hints.h"

enum tg_level {
	TG_LEVEL_WELL,
	TG_LEVEL_ASIDE, /* muted, drained, or at a host that is off */
	TG_LEVEL_DOUBT, /* not known to be well */
	TG_LEVEL_FAULT,
};

/* A finding: about a cable, a port or a node. */
struct tg_page_item {
	enum tg_level level;
	unsigned int number; /* from 1, the worst first; only once the state is complete */
	char *word; /* "down", or "errors, degraded" */
	struct tg_port ends[2]; /* the second may be zero */
	const char *racks[2]; /* or NULL */
	bool whole_node; /* it is about the node of its first end */
	char extent[24]; /* of a node's trouble, such as "14 of 18 links" */
	GArray *lost; /* for a switch that is gone, each cable's two struct tg_port; or else NULL */
	GPtrArray *evidence; /* paragraphs */
};

struct tg_fabric_state {
	struct tg_subnet *subnet; /* as tg_listing_subnet() has it; NULL if it is not known */
	enum tg_level level; /* the source's own verdict, which findings can only make worse */
	struct tg_text verdict; /* the heading, unless there are findings to count */
	GPtrArray *notes; /* paragraphs under the heading */
	GPtrArray *items;
	GHashTable *covered; /* the ids of the items' ports */
	GHashTable *gone; /* from a switch's node to its item */
};

/* It takes the subnet. */
void tg_state_init(struct tg_fabric_state *state, struct tg_subnet *subnet);
void tg_state_clear(struct tg_fabric_state *state);

void tg_state_note(struct tg_fabric_state *state, const char *text);

/* Returns NULL for a cable of a switch that is gone, as all of those are one item. */
struct tg_page_item *tg_state_add_cable(struct tg_fabric_state *state, const struct tg_record *row,
					const char *word);
struct tg_page_item *tg_state_add_node(struct tg_fabric_state *state, const struct tg_port *port,
				       const char *word);
struct tg_page_item *tg_state_add_unread(struct tg_fabric_state *state, const struct tg_port *port,
					 const char *why);

/* Each adds paragraphs, in which the item's ends get their short names. */
void tg_item_say(struct tg_page_item *item, const char *text);
void tg_item_say_hint(struct tg_page_item *item, const struct tg_hint *hint);

/* Adds the cables that are not Active and have no item yet, and numbers the items. */
void tg_state_complete(struct tg_fabric_state *state);

/* "1 switch is gone, 3 cables are bad"; empty if nothing needs attention. */
struct tg_text tg_state_tally(const struct tg_fabric_state *state);

/* The switch that has the port, or NULL. */
const struct tg_subnet_node *tg_state_switch(const struct tg_fabric_state *state,
					     const struct tg_port *port);

/* As a class of the page's style. */
const char *tg_level_name(enum tg_level level);

#endif
