/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Every node that a sweep has seen since the start: OpenSM forgets one as soon as it has left.
 * Its lock comes last, and is held for one node at a time.
 */
#ifndef PLUGIN_OSM_DIRECTORY_H
#define PLUGIN_OSM_DIRECTORY_H

#include "config/port-spec.h"
#include "plugin/osm/osm.h"

#define TG_MOST_REMEMBERED 131072 /* switches, and ports of hosts */

/* NULL without memory. */
struct tg_directory *tg_directory_new(void);
void tg_directory_free(struct tg_directory *directory);

/* Under the subnet lock, and by one thread at a time. Returns whether anything is new. */
bool tg_directory_update(struct tg_directory *directory, osm_subn_t *subnet);

/* By the same thread after each update, once it has let go of the subnet lock. */
void tg_directory_find_shared_names(struct tg_directory *directory);

/* Gives a port that has left its name, and says whether other nodes have that name too. */
void tg_directory_complete(struct tg_directory *directory, struct tg_port *port);

/* Calls `found`, if it is given, for each port that matches. Returns whether there is any. */
bool tg_directory_search(struct tg_directory *directory, const struct tg_port_spec *spec,
			 void (*found)(void *context, const struct tg_port *port), void *context);

#endif
