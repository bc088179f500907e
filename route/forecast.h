/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Every route that an engine could choose, if it takes shortest ways that never go down and then
 * up. If these together have no credit loop, the ones that it does choose have none either.
 */
#ifndef ROUTE_FORECAST_H
#define ROUTE_FORECAST_H

#include "fabric/topology.h"

struct tg_forecast {
	uint64_t pairs_lost; /* of hosts that have a route now */
	bool may_loop;
	bool unsure; /* the engine's result may hang on the order in which it looks at links */
};

/*
 * `slopes` is enum tg_slope, by channel. dor takes only its first neighbour. If `losers` is given,
 * it flags the switches whose hosts lose a route. False without memory.
 */
bool tg_forecast_make(const struct tg_topology *topology, const uint8_t *slopes, bool first_only,
		      bool *losers, struct tg_forecast *forecast);

#endif
