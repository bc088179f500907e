// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/avoidance.h"

#include <stddef.h>

const char *tg_obstacle_text(unsigned int obstacle)
{
	static const char *const texts[TG_OBSTACLES] = {
		[TG_OBSTACLE_NONE] = "",
		[TG_OBSTACLE_UNCONFIRMED] = "the switches have yet to confirm their tables",
		[TG_OBSTACLE_SILENCE] = "a switch does not answer",
		[TG_OBSTACLE_SWEEP] = "OpenSM has to sweep first",
		[TG_OBSTACLE_NEXT_ROUTING] =
			"sweep_on_trap is FALSE, so the next routing moves them",
		[TG_OBSTACLE_OBSERVE] = "observe is on",
		[TG_OBSTACLE_SWEEP_OFF] = "OpenSM's console has turned sweeps off",
		[TG_OBSTACLE_MIN_UPLINKS] = "min_uplinks keeps the link in routing",
		[TG_OBSTACLE_CREDIT_LOOP] = "no way round is free of credit loops and has the MTU",
		[TG_OBSTACLE_NO_WAY] = "routes have no other way",
		[TG_OBSTACLE_MARKS] = "the routing engine has not done without the link",
		[TG_OBSTACLE_ENGINE] = "the routing engine cannot avoid the link",
		[TG_OBSTACLE_NO_TABLES] = "there are no forwarding tables to go by",
	};

	return obstacle < TG_OBSTACLES ? texts[obstacle] : NULL;
}
