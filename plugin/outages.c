// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/outages.h"

#include "plugin/events.h"
#include "plugin/link.h"
#include "plugin/subnet.h"

struct tg_outage *tg_outages_find(struct tg_outages *outages, const struct tg_source *source)
{
	for (uint32_t i = 0; i < outages->count; i++) {
		const struct tg_end *end = &outages->list[i].cable.end;

		if (end->guid == source->guid && end->port == source->port)
			return &outages->list[i];
	}
	return NULL;
}

static void forget(struct tg_outages *outages, struct tg_outage *outage)
{
	*outage = outages->list[--outages->count];
}

static const struct tg_end *target_of(const struct tg_outage *outage)
{
	return outage->at_peer ? &outage->cable.peer : &outage->cable.end;
}

static osm_physp_t *target_port(struct tg_plugin *plugin, const struct tg_outage *outage)
{
	return tg_subnet_port(&plugin->osm->subn, target_of(outage)->guid, target_of(outage)->port);
}

static struct tg_outage *begin(struct tg_plugin *plugin, const struct tg_source *source)
{
	osm_physp_t *physp = tg_subnet_port(&plugin->osm->subn, source->guid, source->port);
	struct tg_outage *outage;

	if (!physp || plugin->outages->count == TG_MAX_OUTAGES)
		return NULL;
	outage = &plugin->outages->list[plugin->outages->count++];
	*outage = (struct tg_outage){ .at_peer = tg_link_near_end(physp) != physp };
	tg_subnet_cable(&plugin->osm->subn, source, &outage->cable);
	return outage;
}

static void confirm(struct tg_plugin *plugin, struct tg_outage *outage, const struct tg_port *port)
{
	struct tg_port *entry;

	tg_lock(plugin);
	entry = tg_ledger_get(plugin->ledger, &port->source);
	if (entry)
		tg_policy_disabled(plugin->ledger, entry);
	outage->sweep = plugin->sweeps_begun;
	tg_sweeps_want(&plugin->sweeps, TG_SWEEP_HEAVY);
	tg_unlock(plugin);

	outage->confirmed = true;
	tg_port_event(plugin, TG_EVENT_DISABLED, port, "the link is off at \"%s\" port %u",
		      target_of(outage)->name, target_of(outage)->port);
}

static void attempt(struct tg_plugin *plugin, const struct tg_outage *outage,
		    const osm_physp_t *target, const struct tg_port *port)
{
	const bool sent = target && tg_link_disable(&plugin->osm->sm, target);

	if (sent && port->attempts == 1)
		tg_port_event(plugin, TG_EVENT_DISABLING, port,
			      "over %u traps in a run; switching off \"%s\" port %u",
			      TG_TOLERATED_TRAPS, target_of(outage)->name, target_of(outage)->port);
	else if (!(port->attempts & (port->attempts - 1))) /* ever more rarely */
		tg_port_event(plugin, TG_EVENT_DISABLE_FAILED, port, "%s; attempt %u",
			      sent ? "the link is still on" : "the port cannot be reached",
			      port->attempts);
}

void tg_outages_work(struct tg_plugin *plugin, const struct tg_port *port)
{
	struct tg_outage *outage = tg_outages_find(plugin->outages, &port->source);
	const osm_physp_t *target;

	if (!outage && port->changes & TG_DISABLE)
		outage = begin(plugin, &port->source);
	if (outage && outage->confirmed)
		return;
	target = outage ? target_port(plugin, outage) : NULL;

	if (target && tg_link_is_disabled(target))
		confirm(plugin, outage, port);
	else if (port->changes & TG_DISABLE)
		attempt(plugin, outage, target, port);
	else if (outage && port->state != TG_DISABLING)
		forget(plugin->outages, outage);
}

static void let_go(struct tg_plugin *plugin, struct tg_outage *outage)
{
	struct tg_port *entry, port = { 0 };

	tg_lock(plugin);
	entry = tg_ledger_find(plugin->ledger, outage->cable.end.guid, outage->cable.end.port);
	if (entry) {
		tg_policy_reset(plugin->ledger, entry);
		port = *entry;
	}
	tg_unlock(plugin);

	tg_port_event(plugin, TG_EVENT_ENABLED, &port, "somebody has enabled the link");
	forget(plugin->outages, outage);
}

void tg_outages_review(struct tg_plugin *plugin)
{
	struct tg_outages *outages = plugin->outages;

	for (uint32_t i = outages->count; i--;) {
		struct tg_outage *outage = &outages->list[i];
		const osm_physp_t *target = target_port(plugin, outage);

		if (outage->confirmed && outages->reviewed > outage->sweep && target &&
		    !tg_link_is_disabled(target))
			let_go(plugin, outage);
	}
}
