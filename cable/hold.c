// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/hold.h"

#define FORCIBLE(text) (text "; disable --force takes the risk")

const char *tg_hold_text(enum tg_hold hold)
{
	static const char *const texts[TG_HOLDS] = {
		[TG_HOLD_NONE] = "",
		[TG_HOLD_GONE] = "the port has left the subnet",
		[TG_HOLD_PORT_ZERO] = "port 0 is the switch itself",
		[TG_HOLD_PROTECTED] = "the link is in the protect list",
		[TG_HOLD_SM_LINK] = "it is the SM's own link",
		[TG_HOLD_STANDBY_LINK] = "it is the link of a standby SM",
		[TG_HOLD_UNKNOWN_PEER] = "what is at the link's other end is not known",
		[TG_HOLD_LAST_PATH] = "it is the last path between the SM and a switch",
		[TG_HOLD_BUDGET] = "max_disables is used up for this hour",
		[TG_HOLD_NO_ROOM] = "there is no room to keep track of another link",
		[TG_HOLD_SWEEP_OFF] = "OpenSM's console has turned sweeps off",
		[TG_HOLD_SUSPECT_SWITCH] =
			"so many of its switch's cables are bad that the switch is suspect",
		[TG_HOLD_SUSPECT_SETTING] =
			"so many switches' cables are bad that a setting is suspect",
		[TG_HOLD_MIN_UPLINKS] = "a switch with hosts would fall below min_uplinks",
		[TG_HOLD_LOSES_ROUTES] =
			"without the link, the routing engine would leave hosts with no route",
		[TG_HOLD_NO_ENGINE] = "without the link, no routing engine would route the fabric",
		[TG_HOLD_UNSURE] = FORCIBLE(
			"there is no telling what the routing engine would do without the link"),
		[TG_HOLD_MAY_LOOP] =
			FORCIBLE("without the link, the routing engine may make a credit loop"),
		[TG_HOLD_FALLS_BACK] = FORCIBLE(
			"without the link, OpenSM would fall back on another routing engine"),
		[TG_HOLD_UNDRAINED] = FORCIBLE("some traffic cannot leave the link first"),
		[TG_HOLD_HOST_LINK] = "routes can leave only a link between two switches",
		[TG_HOLD_HAS_HOSTS] = "the switch has hosts, whose routes cannot leave it",
		[TG_HOLD_NO_WAY] = "routes have no other way",
		[TG_HOLD_NO_DETOURS] = "the routing engine cannot avoid a link",
		[TG_HOLD_NO_TABLES] = "there are no forwarding tables to go by",
		[TG_HOLD_DRY_RUN] = "dry_run: the link would be disabled",
		[TG_HOLD_OBSERVE] = "observe: the plugin changes neither routes nor ports",
	};

	return texts[hold];
}
