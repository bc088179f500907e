// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The totals, and the subscribers. */
#include "plugin/guard.h"
#include "plugin/subnet.h"
#include "plugin/subscriptions.h"
#include "plugin/view.h"

static void count_ports(struct tg_plugin *plugin, struct tg_status *status)
{
	const uint32_t count = tg_port_count(plugin);
	const tg_time now = tg_now();

	for (uint32_t slot = 0; slot < count; slot++) {
		const struct tg_port port = tg_port_at(plugin, slot);
		const bool muted = tg_port_is_muted(&port, now);

		status->ports[tg_view_state(&port)]++;
		status->unmuted[tg_view_state(&port)] += !muted;
		status->muted += muted;
		status->chronic += !muted && tg_port_is_chronic(&port, now);
	}
}

static void count_subscribers(const struct tg_outbox *outbox, struct tg_status *status)
{
	status->reports = outbox->counts;
	status->in_flight = outbox->in_flight;
	status->subscribers = outbox->roster.count;
	for (uint32_t i = 0; i < outbox->roster.count; i++) {
		status->waiting += tg_backlog_length(&outbox->roster.members[i]->backlog);
		status->silent_subscribers += outbox->roster.members[i]->standing == TG_SILENT;
	}
}

static void read_status(void *context, struct tg_status *status)
{
	struct tg_plugin *plugin = context;
	osm_subn_t *subnet = &plugin->osm->subn;

	tg_enter(plugin);
	*status = (struct tg_status){
		.options = plugin->options,
		.sm_guid = cl_ntoh64(subnet->sm_port_guid),
		.sm_lid = cl_ntoh16(subnet->sm_base_lid),
		.sm_state = subnet->sm_state & IB_SMINFO_STATE_MASTER,
		.babbling_port_policy = subnet->opt.babbling_port_policy,
		.sweep_on_trap = subnet->opt.sweep_on_trap,
		.started = tg_to_wall(plugin->started),
		.disables_left = tg_budget_left(tg_guard_budget(plugin),
						plugin->options.max_disables, tg_now()),
	};
	tg_subscriptions_enrol(subnet, plugin->outbox);
	count_subscribers(plugin->outbox, status);
	tg_leave(plugin);

	tg_lock(plugin);
	memcpy(status->fates, plugin->fates, sizeof(status->fates));
	status->evicted = plugin->ledger->evicted;
	status->evicted_traps = plugin->ledger->evicted_traps;
	tg_unlock(plugin);
	for (unsigned int fate = 0; fate < TG_FATES; fate++)
		status->received += status->fates[fate];
	count_ports(plugin, status);
}

static void make_row(osm_subn_t *subnet, const struct tg_subscriber *subscriber,
		     struct tg_subscriber_row *row)
{
	const osm_port_t *port = osm_get_port_by_lid_ho(subnet, subscriber->address.lid);

	*row = (struct tg_subscriber_row){
		.qpn = subscriber->address.qpn,
		.standing = subscriber->standing,
		.subscriptions = subscriber->subscriptions,
		.in_flight = subscriber->in_flight,
		.waiting = tg_backlog_length(&subscriber->backlog),
		.sent = subscriber->sent,
		.answered = subscriber->answered,
		.failed = subscriber->failed,
	};
	if (port)
		tg_physp_describe(port->p_physp, &row->end);
	row->end.lid = subscriber->address.lid;
}

static size_t list_subscribers(void *context, uint32_t *cursor, struct tg_subscriber_row *rows,
			       size_t room)
{
	struct tg_plugin *plugin = context;
	const struct tg_roster *roster = &plugin->outbox->roster;
	size_t count = 0;

	tg_enter(plugin);
	if (!*cursor)
		tg_subscriptions_enrol(&plugin->osm->subn, plugin->outbox);
	while (count < room && *cursor < roster->count)
		make_row(&plugin->osm->subn, roster->members[(*cursor)++], &rows[count++]);
	tg_leave(plugin);
	return count;
}

void tg_view_connect_status(struct tg_backend *backend)
{
	backend->status = read_status;
	backend->subscribers = list_subscribers;
}
