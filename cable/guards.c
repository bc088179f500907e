// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/guards.h"

#include "cable/health.h"
#include "cable/suspicion.h"

struct tg_budget *tg_guards_budget(struct tg_ledger *ledger)
{
	return ledger->rules.dry_run ? &ledger->dry_run_budget : &ledger->budget;
}

bool tg_guards_would_disable(const struct tg_admin *admin)
{
	const struct tg_meter *meter = admin->cable->ends[admin->subject].meter;
	const struct tg_health *health = admin->cable->health;

	return admin->dry_run_disabled &&
	       ((meter && meter->state == TG_HELD && tg_hold_is_dry_run(meter->hold)) ||
		(health && tg_hold_is_dry_run(health->hold)));
}

static void cut(struct tg_graph *graph, const struct tg_cable *cable)
{
	tg_graph_cut(graph, cable->ends[0].id);
	tg_graph_cut(graph, cable->ends[1].id);
}

static bool is_unreliable(const struct tg_ledger *ledger, const struct tg_cable *cable)
{
	return cable->health && (cable->health->dead || tg_health_is_damped(ledger, cable));
}

/* Links on their way down count as down, or two last-but-one paths could go together. */
static void span_without(struct tg_ledger *ledger, const struct tg_cable *extra, bool dry_run)
{
	tg_graph_uncut_all(ledger->graph);
	for (uint32_t slot = 0; slot < ledger->admins.high; slot++) {
		const struct tg_admin *admin = tg_admin_at(ledger, slot);

		if (admin->cable && ((!tg_cable_is_in_use(admin->cable) && !admin->held) ||
				     is_unreliable(ledger, admin->cable) ||
				     (dry_run && tg_guards_would_disable(admin))))
			cut(ledger->graph, admin->cable);
	}
	if (extra)
		cut(ledger->graph, extra);
	tg_graph_span(ledger->graph);
	ledger->spanned = !extra;
}

bool tg_guards_path(struct tg_ledger *ledger, uint64_t guid, struct tg_path *path)
{
	if (!ledger->graph)
		return false;
	if (!ledger->spanned)
		span_without(ledger, NULL, false);
	return tg_graph_path(ledger->graph, guid, path);
}

static bool is_protected(const struct tg_rules *rules, const struct tg_end *end)
{
	struct tg_port port;

	tg_end_read(end, &port);
	return rules->is_listed && rules->is_listed(rules->protect, &port);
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
	if (is_protected(rules, end) || is_protected(rules, peer))
		return TG_HOLD_PROTECTED;
	if (is_sm_port(rules, end) || is_sm_port(rules, peer))
		return TG_HOLD_SM_LINK;
	if (is_standby_port(ledger, end) || is_standby_port(ledger, peer))
		return TG_HOLD_STANDBY_LINK;
	if (!ledger->graph || (!tg_graph_has(ledger->graph, end->id.guid) &&
			       !tg_graph_has(ledger->graph, peer->id.guid)))
		return TG_HOLD_GONE;
	if (is_in_doubt(rules, end) || is_in_doubt(rules, peer))
		return TG_HOLD_UNKNOWN_PEER;
	return TG_HOLD_NONE;
}

/* If the SM reaches both switches without the link, whatever used the link has a way round. */
static enum tg_hold check_paths(struct tg_ledger *ledger, const struct tg_cable *cable,
				bool dry_run, uint8_t *side)
{
	struct tg_path paths[2];

	if (!tg_cable_joins_switches(cable)) {
		*side = tg_graph_has(ledger->graph, cable->ends[1].id.guid);
		return TG_HOLD_NONE;
	}
	span_without(ledger, cable, dry_run);
	for (unsigned int i = 0; i < 2; i++)
		if (!tg_graph_path(ledger->graph, cable->ends[i].id.guid, &paths[i]) ||
		    !paths[i].firm)
			return TG_HOLD_LAST_PATH;
	if (paths[!*side].length < paths[*side].length)
		*side = !*side;
	return TG_HOLD_NONE;
}

enum tg_hold tg_guards_mode(const struct tg_ledger *ledger, enum tg_asker asker)
{
	if (ledger->rules.observe)
		return TG_HOLD_OBSERVE;
	if (ledger->rules.sweep_off)
		return TG_HOLD_SWEEP_OFF;
	return asker != TG_BY_OPERATOR && ledger->rules.dry_run ? TG_HOLD_DRY_RUN : TG_HOLD_NONE;
}

enum tg_hold tg_guards_check(struct tg_ledger *ledger, const struct tg_cable *cable,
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
	if (asker == TG_BY_POLICY &&
	    !tg_budget_left(tg_guards_budget(ledger), ledger->rules.max_disables, now))
		return TG_HOLD_BUDGET;
	hold = check_paths(ledger, cable, dry_run, side);
	return hold ?: tg_guards_mode(ledger, asker);
}
