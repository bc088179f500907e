// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/guards.h"

#include "cable/health.h"
#include "cable/suspicion.h"

uint32_t tg_guards_disables_left(const struct tg_ledger *ledger, tg_time now)
{
	return tg_budget_left(ledger->rules.dry_run ? &ledger->dry_run_budget : &ledger->budget,
			      ledger->rules.max_disables, now);
}

bool tg_guards_would_disable(const struct tg_admin *admin)
{
	const struct tg_meter *meter = admin->cable->ends[admin->subject].meter;
	const struct tg_health *health = admin->cable->health;

	return (meter && meter->state == TG_HELD && tg_hold_is_dry_run(meter->hold)) ||
	       (health && tg_hold_is_dry_run(health->hold));
}

static void exclude(struct tg_reach *reach, const struct tg_cable *cable)
{
	tg_reach_exclude(reach, cable->ends[0].id);
	tg_reach_exclude(reach, cable->ends[1].id);
}

/* A link on its way down counts as down, or the last two paths could be disabled together. */
static bool is_unreliable(const struct tg_ledger *ledger, const struct tg_admin *admin)
{
	const struct tg_health *health = admin->cable->health;

	return !tg_admin_states[admin->state].reliable ||
	       (health && (health->dead || tg_health_is_damped(ledger, admin->cable)));
}

static void find_paths(const struct tg_ledger *ledger, const struct tg_cable *without, bool dry_run)
{
	memcpy(ledger->reach->costs, ledger->reach->states, ledger->reach->topology->channel_count);
	TG_ALL_ADMINS (ledger, admin)
		if (admin->cable &&
		    (is_unreliable(ledger, admin) || (dry_run && tg_guards_would_disable(admin))))
			exclude(ledger->reach, admin->cable);
	if (without)
		exclude(ledger->reach, without);
	tg_paths_find(&ledger->reach->paths, TG_LINK_DOWN);
	ledger->reach->current = !without;
}

bool tg_guards_path(const struct tg_ledger *ledger, uint64_t guid, struct tg_path *path)
{
	if (!ledger->reach)
		return false;
	if (!ledger->reach->current)
		find_paths(ledger, NULL, false);
	return tg_reach_path(ledger->reach, guid, path);
}

/* A cable from the state file has no panel, and the list may have it by its label. */
static bool is_protected(const struct tg_ledger *ledger, const struct tg_end *end)
{
	const struct tg_known_node *known = tg_inventory_node(&ledger->inventory, end->id.guid);
	struct tg_port port;

	tg_end_read(end, &port);
	if (known && !port.panel)
		port.panel = known->node.port.panel;
	return ledger->rules.is_listed && ledger->rules.is_listed(ledger->rules.protect, &port);
}

/* An SM in a switch is behind port 0, and all of that switch's ports have its GUID. */
static bool is_sm_port(const struct tg_rules *rules, const struct tg_end *end)
{
	return end->id.guid && end->id.guid == rules->sm_guid && end->type != TG_NODE_SWITCH;
}

/* Cut off from the master, a standby would make itself a second one. */
static bool is_standby_port(const struct tg_ledger *ledger, const struct tg_end *end)
{
	for (unsigned int i = 0; i < TG_MOST_SMS && end->id.guid && end->type != TG_NODE_SWITCH;
	     i++)
		if (ledger->other_sms[i] == end->id.guid)
			return true;
	return false;
}

/* If only its GUID is remembered, the protect list may have it by its name or its LID. */
static bool is_in_doubt(const struct tg_rules *rules, const struct tg_end *end)
{
	return end->id.guid && (!end->type || (!end->node_guid && rules->protect[0]));
}

static enum tg_hold check_ends(const struct tg_ledger *ledger, const struct tg_end *end,
			       const struct tg_end *peer)
{
	const struct tg_rules *rules = &ledger->rules;

	if (!end->id.number)
		return TG_HOLD_PORT_ZERO;
	if (is_protected(ledger, end) || is_protected(ledger, peer))
		return TG_HOLD_PROTECTED;
	if (is_sm_port(rules, end) || is_sm_port(rules, peer))
		return ledger->sm.foreign ? TG_HOLD_OWN_LINK : TG_HOLD_SM_LINK;
	if (is_standby_port(ledger, end) || is_standby_port(ledger, peer))
		return ledger->sm.foreign ? TG_HOLD_FOREIGN_SM_LINK : TG_HOLD_STANDBY_LINK;
	if (!ledger->reach || (!tg_reach_has(ledger->reach, end->id.guid) &&
			       !tg_reach_has(ledger->reach, peer->id.guid)))
		return TG_HOLD_GONE;
	if (is_in_doubt(rules, end) || is_in_doubt(rules, peer))
		return TG_HOLD_UNKNOWN_PEER;
	return TG_HOLD_NONE;
}

/* If the SM reaches both switches without the link, whatever used the link has a way round. */
static enum tg_hold check_paths(const struct tg_ledger *ledger, const struct tg_cable *cable,
				bool dry_run, uint8_t *side)
{
	struct tg_path paths[2];

	if (!tg_cable_joins_switches(cable)) {
		*side = tg_reach_has(ledger->reach, cable->ends[1].id.guid);
		return TG_HOLD_NONE;
	}
	find_paths(ledger, cable, dry_run);
	for (unsigned int i = 0; i < 2; i++)
		if (!tg_reach_path(ledger->reach, cable->ends[i].id.guid, &paths[i]) ||
		    !tg_path_is_firm(&paths[i]))
			return TG_HOLD_LAST_PATH;
	if (paths[!*side].length < paths[*side].length)
		*side = !*side;
	return TG_HOLD_NONE;
}

enum tg_hold tg_guards_mode(const struct tg_ledger *ledger, enum tg_asker asker)
{
	if (ledger->rules.observe)
		return TG_HOLD_OBSERVE;
	if (ledger->sm.sweep_off)
		return TG_HOLD_SWEEP_OFF;
	return asker != TG_BY_OPERATOR && ledger->rules.dry_run ? TG_HOLD_DRY_RUN : TG_HOLD_NONE;
}

enum tg_hold tg_guards_check(const struct tg_ledger *ledger, const struct tg_cable *cable,
			     enum tg_asker asker, tg_time now, uint8_t *side)
{
	const bool dry_run = asker != TG_BY_OPERATOR && ledger->rules.dry_run;
	enum tg_hold hold = check_ends(ledger, &cable->ends[*side], &cable->ends[!*side]);

	if (hold)
		return hold;
	if (asker == TG_BY_POLICY && tg_suspicion_of(ledger, cable))
		return tg_suspicion_of(ledger, cable) == TG_SUSPECT_SETTING ?
			       TG_HOLD_SUSPECT_SETTING :
			       TG_HOLD_SUSPECT_SWITCH;
	/* Before the paths, which cost far more to check when every port babbles. */
	if (asker == TG_BY_POLICY && !tg_guards_disables_left(ledger, now))
		return TG_HOLD_BUDGET;
	hold = check_paths(ledger, cable, dry_run, side);
	return hold ?: tg_guards_mode(ledger, asker);
}
