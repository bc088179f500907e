/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The nodes of every topology so far, since the SM forgets one as soon as it has left. */
#ifndef FABRIC_DIRECTORY_H
#define FABRIC_DIRECTORY_H

#include "fabric/index.h"
#include "fabric/topology.h"

#define TG_MOST_REMEMBERED 131072

struct tg_directory_entry {
	struct tg_node node;
	uint32_t update; /* the last that had it */
};

struct tg_directory {
	struct tg_directory_entry *entries;
	uint32_t count;
	struct tg_index index;
	uint32_t cursor; /* the next to give up its place, once the table is full */
	uint32_t update;
	uint32_t present; /* how many nodes that update had */
	uint64_t changes; /* rises when a node is new, or has another name or LID */
};

void tg_directory_init(struct tg_directory *directory, struct tg_arena *arena);

/* From a topology with names. A node that has yet to give its name keeps the one that it had. */
void tg_directory_update(struct tg_directory *directory, const struct tg_topology *topology);

/* Adds a node as one that has left, unless it is there. */
void tg_directory_remember(struct tg_directory *directory, const struct tg_node *node);

/* By port GUID, or NULL. */
struct tg_directory_entry *tg_directory_find(const struct tg_directory *directory, uint64_t guid);

/* Whether the node was in the last topology. `entry` may be NULL. */
static inline bool tg_directory_is_present(const struct tg_directory *directory,
					   const struct tg_directory_entry *entry)
{
	return entry && entry->update == directory->update;
}

/* Gives a port that has left its name and panel, and says whether other nodes have that name too.
 */
void tg_directory_complete(const struct tg_directory *directory, struct tg_port *port);

#endif
