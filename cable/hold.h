/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Why a link is not disabled, or not drained. */
#ifndef CABLE_HOLD_H
#define CABLE_HOLD_H

#include <stdbool.h>

#define TG_FORCIBLE(text) (text "; disable --force takes the risk")

/* clang-format off */
#define TG_HOLD_TABLE(ROW) \
	ROW(NONE, "") \
	ROW(GONE, "the port has left the subnet") \
	ROW(PORT_ZERO, "port 0 is the switch itself") \
	ROW(PROTECTED, "the link is in the protect list") \
	ROW(SM_LINK, "it is the SM's own link") \
	ROW(STANDBY_LINK, "it is the link of a standby SM") \
	ROW(OWN_LINK, "it is the link by which trapguard watch reaches the fabric") \
	ROW(FOREIGN_SM_LINK, "it is the link of a subnet manager") \
	ROW(UNKNOWN_PEER, "the other end of the link is not known yet; try again after the next sweep") \
	ROW(LAST_PATH, "it is the last path between the SM and a switch") \
	ROW(BUDGET, "max_disables is used up for this hour") \
	ROW(NO_ROOM, "there is no room to keep track of another link") \
	ROW(SWEEP_OFF, "OpenSM's console has turned sweeps off") \
	ROW(SUSPECT_SWITCH, "so many of its switch's cables are bad that the switch is suspect") \
	ROW(SUSPECT_SETTING, "so many switches' cables are bad that a setting is suspect") \
	ROW(MIN_UPLINKS, "a switch with hosts would fall below min_uplinks") \
	ROW(LOSES_ROUTES, "without the link, the routing engine would leave hosts with no route") \
	ROW(NO_ENGINE, "without the link, no routing engine would route the fabric") \
	ROW(UNSURE, TG_FORCIBLE("trapguard cannot predict how the routing engine would route without the link")) \
	ROW(MAY_LOOP, TG_FORCIBLE("without the link, the routing engine may make a credit loop")) \
	ROW(FALLS_BACK, TG_FORCIBLE("without the link, OpenSM would fall back on another routing engine")) \
	ROW(UNDRAINED, TG_FORCIBLE("some traffic cannot leave the link first")) \
	ROW(HOST_LINK, "routes can leave only a link between two switches") \
	ROW(HAS_HOSTS, "the switch has hosts, whose routes cannot leave it") \
	ROW(NO_WAY, "routes have no other way") \
	ROW(NO_DETOURS, "the routing engine cannot avoid a link") \
	ROW(NO_TABLES, "there are no forwarding tables to go by") \
	ROW(FOREIGN_ROUTES, "trapguard watch writes no forwarding table; only the plugin can take routes off a link") \
	ROW(DRY_RUN, "dry_run: the link would be disabled") \
	ROW(OBSERVE, "observe: the plugin changes neither routes nor ports")

#define TG_HOLD_ID(id, text) TG_HOLD_##id,
#define TG_HOLD_TEXT(id, text) text,
enum tg_hold { TG_HOLD_TABLE(TG_HOLD_ID) TG_HOLDS };
/* clang-format on */

/* Whether an operator may override it. */
static inline bool tg_hold_is_doubt(enum tg_hold hold)
{
	return hold >= TG_HOLD_UNSURE && hold <= TG_HOLD_UNDRAINED;
}

/* Whether only a mode holds the link, and no guard does. */
static inline bool tg_hold_is_dry_run(enum tg_hold hold)
{
	return hold >= TG_HOLD_DRY_RUN;
}

static inline const char *tg_hold_text(enum tg_hold hold)
{
	return (const char *const[]){ TG_HOLD_TABLE(TG_HOLD_TEXT) }[hold];
}

#endif
