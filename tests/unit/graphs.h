/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Fabrics for the tests of route/, and plain, slow ways to judge their tables. */
#ifndef TESTS_UNIT_GRAPHS_H
#define TESTS_UNIT_GRAPHS_H

#include "fabric/topology.h"

#define MOST_SWITCHES 24
#define GRAPH_PORTS 16 /* with port 0; hosts are on the last ones */

/* Connected, with parallel cables and an LMC. Its routes are shortest ones, or go up, then down. */
struct tg_topology *graph_random(const void *generator, bool up_down);

/* Leaves come first, and have their link to spine N on port N + 1. Each has eight hosts. */
struct tg_topology *graph_fat_tree(unsigned int leaves, unsigned int spines);

/* The channels on the way, up to TG_NOWHERE. False if the packet is lost; a loop fails the test. */
bool graph_follow(const struct tg_topology *topology, const uint8_t *table, uint32_t from,
		  uint32_t lid, uint32_t way[MOST_SWITCHES + 1]);

/* Routes between hosts over the channel's link. */
uint64_t graph_crossings(const struct tg_topology *topology, const uint8_t *table,
			 uint32_t channel);

bool graph_has_credit_loop(const struct tg_topology *topology, const uint8_t *table);

/* Fails the test unless each switch reaches each LID that it does by the engine's table. */
void graph_assert_routes(const struct tg_topology *topology, const uint8_t *table);

/* The channel of a link between switches. */
uint32_t graph_random_link(const struct tg_topology *topology, const void *generator);

#endif
