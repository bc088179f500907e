// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/disable.h"

#include <glib.h>
#include <stdio.h>

#include "plugin/events.h"
#include "plugin/guard.h"
#include "plugin/link.h"
#include "plugin/outages.h"
#include "plugin/subnet.h"

static bool start_in_ledger(struct tg_plugin *plugin, const struct tg_source *source, bool ordered)
{
	struct tg_port *entry;

	tg_lock(plugin);
	entry = tg_ledger_get(plugin->ledger, source);
	if (entry)
		tg_policy_disable(plugin->ledger, entry, ordered);
	tg_unlock(plugin);
	return entry;
}

enum tg_hold tg_disable_begin(struct tg_plugin *plugin, const struct tg_source *source,
			      const char *reason, bool ordered)
{
	osm_subn_t *subnet = &plugin->osm->subn;
	osm_physp_t *physp = tg_subnet_port(subnet, source->guid, source->port);
	struct tg_outage *outage;
	struct tg_cable cable;
	enum tg_hold hold;

	tg_subnet_cable(subnet, source, &cable);
	hold = tg_guard_check(plugin, &cable, ordered);
	if (hold && hold != TG_HOLD_DRY_RUN)
		return hold;
	outage = tg_outages_add(plugin->outages, &cable);
	if (!outage || (!hold && !start_in_ledger(plugin, source, ordered)))
		return TG_HOLD_NO_ROOM;

	outage->phase = hold ? TG_OUTAGE_REHEARSED : TG_OUTAGE_DISABLING;
	outage->at_peer = tg_link_near_end(physp) != physp;
	outage->ordered = ordered;
	snprintf(outage->reason, sizeof(outage->reason), "%s", reason);
	if (!ordered)
		tg_budget_spend(tg_guard_budget(plugin), tg_now());
	return hold;
}

static void mark_disabled(struct tg_plugin *plugin, const struct tg_end *end)
{
	struct tg_port *entry;

	tg_lock(plugin);
	entry = tg_ledger_find(plugin->ledger, end->guid, end->port);
	if (entry)
		tg_policy_disabled(plugin->ledger, entry);
	tg_unlock(plugin);
}

static void hold_port(struct tg_plugin *plugin, const struct tg_port *port, enum tg_hold hold)
{
	struct tg_port *entry;
	bool news;

	tg_lock(plugin);
	entry = tg_ledger_find(plugin->ledger, port->source.guid, port->source.port);
	news = entry && tg_policy_hold(plugin->ledger, entry, hold);
	tg_unlock(plugin);
	if (news)
		tg_port_event(plugin, TG_EVENT_HELD, port, "not disabled: %s", tg_hold_text(hold));
}

static void consider(struct tg_plugin *plugin, const struct tg_port *port,
		     const struct tg_outage *outage)
{
	enum tg_hold hold;

	/* The other end of the cable was first. */
	if (outage && outage->phase == TG_OUTAGE_OFF)
		mark_disabled(plugin, &(struct tg_end){ .guid = port->source.guid,
							.port = port->source.port });
	if (outage && outage->phase >= TG_OUTAGE_DISABLING)
		return;

	if (outage && outage->phase == TG_OUTAGE_REHEARSED && plugin->options.dry_run)
		hold = TG_HOLD_DRY_RUN;
	else
		hold = tg_disable_begin(plugin, &port->source,
					"over " G_STRINGIFY(TG_TOLERATED_TRAPS) " traps in a run",
					false);
	if (hold)
		hold_port(plugin, port, hold);
}

static void confirm(struct tg_plugin *plugin, struct tg_outage *outage, const struct tg_port *port)
{
	outage->phase = TG_OUTAGE_OFF;
	outage->since = outage->check_at = tg_now();
	mark_disabled(plugin, &outage->cable.end);
	mark_disabled(plugin, &outage->cable.peer);
	tg_lock(plugin);
	tg_sweeps_want(&plugin->sweeps, TG_SWEEP_HEAVY);
	tg_unlock(plugin);
	tg_port_event(plugin, TG_EVENT_DISABLED, port, "the link is off at \"%s\" port %u",
		      tg_outage_target(outage)->name, tg_outage_target(outage)->port);
}

static void attempt(struct tg_plugin *plugin, const struct tg_outage *outage,
		    const osm_physp_t *target, const struct tg_port *port)
{
	const bool sent = target && tg_link_send(&plugin->osm->sm, target, TG_LINK_DISABLE);

	if (sent && port->attempts == 1)
		tg_port_event(plugin, TG_EVENT_DISABLING, port, "%s; switching off \"%s\" port %u",
			      outage->reason, tg_outage_target(outage)->name,
			      tg_outage_target(outage)->port);
	else if (!(port->attempts & (port->attempts - 1))) /* ever more rarely */
		tg_port_event(plugin, TG_EVENT_DISABLE_FAILED, port, "%s; attempt %u",
			      sent ? "the link is still on" : "the port cannot be reached",
			      port->attempts);
}

static void follow(struct tg_plugin *plugin, struct tg_outage *outage, const struct tg_port *port)
{
	const osm_physp_t *target = tg_outage_port(outage, &plugin->osm->subn);

	if (target && tg_link_is_disabled(target))
		confirm(plugin, outage, port);
	else if (port->changes & TG_DISABLE)
		attempt(plugin, outage, target, port);
	else if (port->state != TG_DISABLING)
		tg_outages_remove(plugin->outages, outage);
}

void tg_disable_work(struct tg_plugin *plugin, const struct tg_port *port)
{
	const struct tg_source *source = &port->source;
	struct tg_outage *outage = tg_outages_find(plugin->outages, source->guid, source->port);

	if (port->changes & TG_ASK)
		consider(plugin, port, outage);
	else if (!outage || !tg_is_end(&outage->cable.end, source->guid, source->port))
		return;
	else if (outage->phase == TG_OUTAGE_DISABLING)
		follow(plugin, outage, port);
	else if (outage->phase == TG_OUTAGE_REHEARSED &&
		 (port->state != TG_HELD || port->hold != TG_HOLD_DRY_RUN))
		tg_outages_remove(plugin->outages, outage);
}
