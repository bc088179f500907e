// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What the operator is shown of OpenSM itself, of the other SMs and of the subscribers. */

#include "plugin/hooks/hooks.h"
#include "plugin/osm/subnet.h"
#include "plugin/reports.h"
#include "plugin/umad.h"

/* The first if `last` is NULL; NULL at the end. */
static const osm_remote_sm_t *next_sm(const osm_subn_t *subnet, const osm_remote_sm_t *last)
{
	const cl_map_item_t *item =
		last ? cl_qmap_next(&last->map_item) : cl_qmap_head(&subnet->sm_guid_tbl);

	return item == cl_qmap_end(&subnet->sm_guid_tbl) ? NULL : (const osm_remote_sm_t *)item;
}

static void list_other_sms(osm_subn_t *subnet, struct tg_status *status)
{
	for (const osm_remote_sm_t *sm = NULL;
	     status->other_sm_count < TG_MOST_SMS && (sm = next_sm(subnet, sm));) {
		const osm_port_t *port = osm_get_port_by_guid(subnet, cl_qmap_key(&sm->map_item));
		struct tg_sm_record *record = &status->other_sms[status->other_sm_count];

		if (!port || port->guid == subnet->sm_port_guid)
			continue;
		tg_physp_describe(port->p_physp, &record->port);
		record->state = ib_sminfo_get_state(&sm->smi) & IB_SMINFO_STATE_MASTER;
		record->priority = ib_sminfo_get_priority(&sm->smi);
		status->other_sm_count++;
	}
}

static void read_sm(osm_subn_t *subnet, struct tg_status *status)
{
	g_strlcpy(status->config_file, subnet->opt.config_file ?: "", sizeof(status->config_file));
	status->sm_guid = cl_ntoh64(subnet->sm_port_guid);
	status->sm_lid = cl_ntoh16(subnet->sm_base_lid);
	status->sm_state = subnet->sm_state & IB_SMINFO_STATE_MASTER;
	status->babbling_port_policy = subnet->opt.babbling_port_policy;
	status->sweep_on_trap = subnet->opt.sweep_on_trap;
	status->subnet_timeout = subnet->opt.subnet_timeout;
	g_strlcpy(status->routing_engine, subnet->opt.routing_engine_names ?: "",
		  sizeof(status->routing_engine));
	status->sm_priority = subnet->opt.sm_priority;
	list_other_sms(subnet, status);
	status->perfmgr = tg_perfmgr_is_on(subnet->p_osm);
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

void tg_status_of_sm(void *context, struct tg_status *status)
{
	const struct tg_plugin *plugin = context;

	count_subscribers(tg_reports_lock(plugin->reports, true), status);
	read_sm(&plugin->osm->subn, status);
	tg_reports_unlock(plugin->reports);
	/* OpenSM knows its own LID only from having assigned it. */
	if (status->sm_state == TG_SM_STANDBY)
		status->sm_lid = tg_umad_read_port(plugin->osm).lid ?: status->sm_lid;
}

static void read_subscriber(osm_subn_t *subnet, const struct tg_subscriber *subscriber,
			    struct tg_subscriber_record *row)
{
	const osm_port_t *port = osm_get_port_by_lid_ho(subnet, subscriber->address.lid);

	*row = (struct tg_subscriber_record){ .qpn = subscriber->address.qpn,
					      .standing = subscriber->standing,
					      .subscriptions = subscriber->subscriptions,
					      .in_flight = subscriber->in_flight,
					      .waiting = tg_backlog_length(&subscriber->backlog),
					      .sent = subscriber->sent,
					      .answered = subscriber->answered,
					      .failed = subscriber->failed,
					      .no_pkey = subscriber->no_pkey };
	if (port)
		tg_physp_describe(port->p_physp, &row->port);
	row->port.lid = subscriber->address.lid;
}

size_t tg_status_subscribers(void *context, uint32_t *cursor, struct tg_subscriber_record *rows,
			     size_t room)
{
	const struct tg_plugin *plugin = context;
	const struct tg_outbox *outbox = tg_reports_lock(plugin->reports, !*cursor);
	size_t count = 0;

	while (count < room && *cursor < outbox->roster.count)
		read_subscriber(&plugin->osm->subn, outbox->roster.members[(*cursor)++],
				&rows[count++]);
	tg_reports_unlock(plugin->reports);
	return count;
}
