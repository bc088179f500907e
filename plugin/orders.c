// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/orders.h"

#include <stdio.h>

#include "config/value.h"
#include "plugin/disable.h"
#include "plugin/events.h"
#include "plugin/link.h"
#include "plugin/release.h"
#include "plugin/reports.h"
#include "plugin/subnet.h"
#include "trap/text.h"

struct errand {
	struct tg_plugin *plugin;
	const struct tg_order *order;
	struct tg_source source;
	struct tg_cable cable;
	struct tg_outage *outage;
	char *outcome;
};

static bool answer(const struct errand *errand, bool done, const char *text)
{
	snprintf(errand->outcome, TG_DETAIL_SIZE, "%s", text);
	return done;
}

static bool disable(struct errand *errand)
{
	const char *note = errand->order->note;
	char text[TG_REASON_SIZE], reason[TG_REASON_SIZE];
	enum tg_hold hold;

	if (errand->outage && errand->outage->phase == TG_OUTAGE_ENABLING)
		return answer(errand, false, "the link is being enabled; try again in a moment");
	if (errand->outage && errand->outage->phase >= TG_OUTAGE_DISABLING) {
		errand->outage->ordered = true;
		return answer(errand, true,
			      "the link is disabled already, and stays so until released");
	}
	snprintf(text, sizeof(text), "ordered by uid %u%s%s", errand->order->uid, note ? ": " : "",
		 note ? note : "");
	tg_text_clean(reason, sizeof(reason), text);
	hold = tg_disable_begin(errand->plugin, &errand->source, reason, true);
	return answer(errand, !hold, hold ? tg_hold_text(hold) : "disabling the link");
}

static bool release(struct errand *errand)
{
	struct tg_plugin *plugin = errand->plugin;
	const osm_physp_t *physp =
		tg_subnet_port(&plugin->osm->subn, errand->source.guid, errand->source.port);
	struct tg_outage *outage = errand->outage;

	if (!outage || outage->phase < TG_OUTAGE_DISABLING) {
		if (!physp || !tg_link_is_disabled(physp)) {
			tg_release_run_of(plugin, &errand->cable.end);
			return answer(errand, true,
				      "the link is not disabled; its run starts afresh");
		}
		/* It is the work of another SM, or of ibportstate. */
		outage = tg_outages_add(plugin->outages, &errand->cable);
		if (!outage)
			return answer(errand, false, tg_hold_text(TG_HOLD_NO_ROOM));
	} else if (!tg_outage_port(outage, &plugin->osm->subn)) {
		tg_release_run_of(plugin, &outage->cable.end);
		tg_release_run_of(plugin, &outage->cable.peer);
		tg_outages_remove(plugin->outages, outage);
		return answer(errand, true,
			      "the disabled port has left the subnet, and is forgotten");
	}
	tg_release_begin(outage, true);
	return answer(errand, true, "enabling the link");
}

static bool mute(struct errand *errand)
{
	const tg_time duration = errand->order->duration;
	struct tg_plugin *plugin = errand->plugin;
	char text[TG_DURATION_SIZE];
	struct tg_port *entry;

	tg_lock(plugin);
	entry = tg_ledger_get(plugin->ledger, &errand->source);
	if (entry)
		tg_policy_mute(plugin->ledger, entry, duration ? tg_after(tg_now(), duration) : 0);
	tg_unlock(plugin);

	if (!entry)
		return answer(errand, false, "the table of ports is full");
	if (!duration)
		return answer(errand, true, "its traps are reported again");
	snprintf(errand->outcome, TG_DETAIL_SIZE, "no Reports for %s",
		 tg_format_duration(duration, text));
	return true;
}

static void record(const struct errand *errand, enum tg_event_kind kind, bool done)
{
	const struct tg_port port = tg_port_of(errand->plugin, &errand->cable.end);
	const char *note = errand->order->note;
	struct tg_event event = tg_event_about(errand->plugin, kind, &port);

	event.cable = errand->cable;
	event.ordered = true;
	event.uid = errand->order->uid;
	tg_event_say(errand->plugin, &event, "%s%s%s%s", done ? "" : "refused: ", errand->outcome,
		     note ? "; " : "", note ? note : "");
}

static bool carry_out(void *context, const struct tg_order *order, char outcome[TG_DETAIL_SIZE])
{
	static const struct {
		bool (*run)(struct errand *errand);
		enum tg_event_kind event;
	} kinds[] = {
		[TG_ORDER_DISABLE] = { disable, TG_EVENT_DISABLE },
		[TG_ORDER_RELEASE] = { release, TG_EVENT_RELEASE },
		[TG_ORDER_MUTE] = { mute, TG_EVENT_MUTE },
	};
	struct tg_plugin *plugin = context;
	struct errand errand = {
		.plugin = plugin,
		.order = order,
		.source = { .guid = order->guid, .port = order->port },
		.outcome = outcome,
	};
	bool done;

	tg_enter(plugin);
	tg_outages_cable(plugin->outages, &plugin->osm->subn, &errand.source, &errand.cable);
	errand.source.lid = errand.cable.end.lid;
	errand.outage = tg_outages_find(plugin->outages, order->guid, order->port);
	if (order->kind != TG_ORDER_MUTE && plugin->osm->subn.sm_state != IB_SMINFO_STATE_MASTER)
		done = answer(&errand, false, "this SM is not the master");
	else
		done = kinds[order->kind].run(&errand);
	record(&errand, kinds[order->kind].event, done);
	tg_leave(plugin);
	tg_wake(plugin);
	return done;
}

/* Under `lock`. NULL if the ledger is full. */
static struct tg_port *restore_end(struct tg_plugin *plugin, const struct tg_end *end,
				   const uint64_t traps[TG_TRAP_KINDS])
{
	const struct tg_source source = { .guid = end->guid, .lid = end->lid, .port = end->port };
	struct tg_port *entry = tg_ledger_get(plugin->ledger, &source);

	if (!entry)
		return NULL;
	for (unsigned int kind = 0; kind < TG_TRAP_KINDS; kind++)
		entry->traps[kind] += traps[kind];
	tg_policy_disabled(plugin->ledger, entry);
	return entry;
}

static void restore_counts(struct tg_plugin *plugin, const struct tg_row *row)
{
	struct tg_port *entry = restore_end(plugin, &row->cable.end, row->traps);
	struct tg_tally *tally;

	if (row->cable.peer.guid && (row->peer_traps[0] | row->peer_traps[1] | row->peer_traps[2]))
		restore_end(plugin, &row->cable.peer, row->peer_traps);
	if (!entry)
		return;
	entry->first = row->first ? tg_from_wall(row->first) : entry->first;
	entry->last = tg_later(entry->last, tg_from_wall(row->last));
	entry->run = row->run;

	tally = tg_outbox_claim(plugin->outbox, tg_ledger_slot(plugin->ledger, entry),
				&entry->source);
	for (unsigned int kind = 0; kind < TG_TRAP_KINDS; kind++) {
		tally->reported[kind] += row->reported[kind];
		tally->sent[kind] += row->sent[kind];
	}
}

static void restore(void *context, const struct tg_record *record)
{
	struct tg_plugin *plugin = context;
	const struct tg_row *row = &record->row;
	struct tg_outage *outage;

	tg_enter(plugin);
	outage = tg_outages_add(plugin->outages, &row->cable);
	if (outage) {
		outage->phase = TG_OUTAGE_OFF;
		outage->since = tg_from_wall(row->since);
		outage->at_peer = record->at_peer;
		outage->ordered = record->ordered;
		outage->relapses = record->relapses;
		tg_text_clean(outage->reason, sizeof(outage->reason), row->reason);
		/* A restart must not refill the budget. */
		if (!record->ordered)
			tg_budget_spend(&plugin->outages->budget, outage->since);

		tg_lock(plugin);
		restore_counts(plugin, row);
		tg_unlock_and_wake(plugin);
	}
	tg_leave(plugin);
}

static void configure(void *context, const struct tg_options *options)
{
	struct tg_plugin *plugin = context;
	struct tg_options fresh = *options;
	struct tg_outbox_limits limits;

	pthread_mutex_lock(&plugin->work_lock);
	fresh.max_ports = plugin->options.max_ports;
	fresh.max_subscribers = plugin->options.max_subscribers;
	tg_lock(plugin);
	plugin->options = fresh;
	tg_unlock_and_wake(plugin);
	limits = tg_reports_limits(plugin);
	tg_outbox_set_limits(plugin->outbox, &limits);
	pthread_mutex_unlock(&plugin->work_lock);
}

void tg_orders_connect(struct tg_backend *backend)
{
	backend->order = carry_out;
	backend->restore = restore;
	backend->configure = configure;
}
