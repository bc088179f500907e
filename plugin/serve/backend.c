// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/serve/backend.h"

#include <unistd.h>

#include "cable/admin.h"
#include "cable/suspicion.h"
#include "plugin/osm/managers.h"
#include "plugin/osm/subnet.h"
#include "plugin/sense/perfmgr.h"
#include "plugin/serve/orders.h"
#include "plugin/serve/ports.h"
#include "plugin/serve/umad.h"
#include "plugin/sense/protect.h"
#include "cable/restore.h"

#define PAGE 64 /* cables under the ledger's lock at a time */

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
	tg_managers_list(subnet, status);
	status->perfmgr = tg_perfmgr_is_on(subnet->p_osm);
}

static void read_totals(struct tg_ledger *ledger, struct tg_status *status)
{
	for (unsigned int outcome = 0; outcome < TG_TRAP_OUTCOMES; outcome++) {
		status->summary.outcomes[outcome] = ledger->outcomes[outcome];
		status->summary.received += ledger->outcomes[outcome];
	}
	status->summary.suspect = tg_suspicion_of_fabric(ledger);
	status->summary.suspect_switches = ledger->suspects;
	tg_suspicion_name(ledger, &status->summary.suspect_switch);
	status->summary.evicted = ledger->evicted;
	status->summary.evicted_traps = ledger->evicted_traps;
	status->summary.disables_left =
		tg_budget_left(tg_guards_budget(ledger), ledger->rules.max_disables, tg_now());
}

static void count_cables(struct tg_core *core, struct tg_status *status)
{
	const tg_time now = tg_now();

	for (uint32_t slot = 0, end = 0; slot == end;) {
		const struct tg_ledger *ledger = tg_core_lock(core);

		for (end += PAGE; slot < end && slot < ledger->cables.high; slot++)
			tg_view_count(tg_cable_at(ledger, slot), now, &status->summary);
		tg_core_unlock(core);
	}
}

static void count_subscribers(const struct tg_outbox *outbox, void *data)
{
	struct tg_status *status = data;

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
	struct tg_served *served = context;

	*status = (struct tg_status){ .plugin_version = TG_VERSION,
				      .started = served->started,
				      .pid = getpid() };
	tg_core_options(served->core, &status->options);
	tg_reports_read(served->reports, true, count_subscribers, status);
	read_totals(tg_core_enter(served->core), status);
	read_sm(&tg_core_osm(served->core)->subn, status);
	tg_core_leave(served->core);
	/* OpenSM knows its own LID only from having assigned it. */
	if (status->sm_state == TG_SM_STANDBY)
		status->sm_lid = tg_umad_read_port(tg_core_osm(served->core)).lid ?: status->sm_lid;
	tg_core_unmatched(served->core, status->unmatched, NULL);
	for (unsigned int i = 0; i < status->other_sm_count; i++)
		tg_directory_complete(tg_core_directory(served->core), &status->other_sms[i].port);
	tg_copies_read(served->copies, status);
	tg_warnings_read(&served->warnings, status);
	status->routing = tg_routing_lock(served->routing)->status;
	tg_routing_unlock(served->routing);
	count_cables(served->core, status);
}

struct subscriber_page {
	osm_subn_t *subnet;
	uint32_t *cursor;
	struct tg_subscriber_record *rows;
	size_t room;
	size_t count;
};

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

static void read_subscribers(const struct tg_outbox *outbox, void *data)
{
	struct subscriber_page *page = data;

	while (page->count < page->room && *page->cursor < outbox->roster.count)
		read_subscriber(page->subnet, outbox->roster.members[(*page->cursor)++],
				&page->rows[page->count++]);
}

static size_t list_subscribers(void *context, uint32_t *cursor, struct tg_subscriber_record *rows,
			       size_t room)
{
	const struct tg_served *served = context;
	struct subscriber_page page = { &tg_core_osm(served->core)->subn, cursor, rows, room, 0 };

	tg_reports_read(served->reports, !*cursor, read_subscribers, &page);
	for (size_t i = 0; i < page.count; i++)
		tg_directory_complete(tg_core_directory(served->core), &rows[i].port);
	return page.count;
}

static struct tg_core *core_of(void *context)
{
	return ((const struct tg_served *)context)->core;
}

static size_t list_ports(void *context, uint32_t *cursor, struct tg_record *rows, size_t room)
{
	return tg_ports_list(core_of(context), cursor, rows, room);
}

static size_t find_ports(void *context, const struct tg_port_spec *spec, struct tg_record *rows,
			 size_t room)
{
	return tg_ports_find(core_of(context), spec, rows, room);
}

static void preview_order(void *context, const struct tg_order *order, struct tg_preview *preview)
{
	const struct tg_served *served = context;

	tg_discovery_follow(served->discovery);
	tg_orders_preview(served->routing, order, preview);
}

static bool give_order(void *context, const struct tg_order *order, char outcome[TG_DETAIL_SIZE],
		       char warning[TG_DETAIL_SIZE])
{
	const struct tg_served *served = context;

	tg_discovery_follow(served->discovery);
	return tg_orders_give(served->routing, order, outcome, warning);
}

static enum tg_order_progress read_progress(void *context, const struct tg_order *order,
					    char outcome[TG_DETAIL_SIZE])
{
	const enum tg_order_progress progress =
		tg_order_progress(tg_core_lock(core_of(context)), order, outcome);

	tg_core_unlock(core_of(context));
	return progress;
}

static void read_options(void *context, struct tg_options *options)
{
	tg_core_options(core_of(context), options);
}

static void configure(void *context, const struct tg_options *options)
{
	const struct tg_served *served = context;

	tg_core_configure(served->core, options);
	tg_reports_configure(served->reports, options);
	tg_protect_review(served->core);
	tg_core_wake(served->core);
}

static void read_revision(void *context, uint64_t *revision)
{
	*revision = tg_core_lock(core_of(context))->revision;
	tg_core_unlock(core_of(context));
}

static void take_snapshot(void *context, struct tg_snapshot *snapshot)
{
	struct tg_core *core = core_of(context);
	const struct tg_ledger *ledger = tg_core_lock(core);
	bool more = true;

	snapshot->versions = ledger->versions;
	tg_view_budget(ledger, tg_moment_now(), &snapshot->budget);
	tg_core_unlock(core);
	for (uint32_t slot = 0; more; slot++) {
		struct tg_record record;
		bool kept;

		ledger = tg_core_lock(core);
		more = slot < ledger->admins.high;
		kept = more &&
		       tg_view_stored(ledger, tg_admin_at(ledger, slot), tg_moment_now(), &record);
		tg_core_unlock(core);
		if (kept)
			g_array_append_val(snapshot->records, record);
	}
}

static void note_stored(void *context, uint64_t revision)
{
	const struct tg_served *served = context;
	struct tg_ledger *ledger = tg_core_lock(served->core);
	const bool news = revision > ledger->stored;

	tg_admin_stored(ledger, revision);
	tg_core_unlock(served->core);
	if (!news)
		return;
	tg_core_wake(served->core);
	tg_recent_nudge(tg_log_recent(served->log));
}

static void restore(void *context, const struct tg_snapshot *snapshot)
{
	struct tg_core *core = core_of(context);
	struct tg_ledger *ledger = tg_core_lock(core);

	tg_versions_merge(&ledger->versions, &snapshot->versions);
	tg_restore_budget(ledger, &snapshot->budget, tg_moment_now());
	tg_core_unlock(core);
	for (unsigned int i = 0; i < snapshot->records->len; i++) {
		tg_restore_record(tg_core_lock(core),
				  &g_array_index(snapshot->records, struct tg_record, i),
				  tg_moment_now());
		tg_core_unlock(core);
	}
	tg_core_tell(core);
	tg_core_wake(core);
}

static void merge(void *context, struct tg_merge *merge)
{
	const struct tg_served *served = context;

	tg_discovery_follow(served->discovery);
	for (bool more = true; more;) {
		more = tg_merge_step(tg_core_lock(served->core), merge, tg_now());
		tg_core_unlock(served->core);
		tg_core_tell_events(served->core);
	}
	tg_core_tell(served->core);
	tg_core_wake(served->core);
}

static void collect(void *context, struct tg_collection *collection)
{
	struct tg_core *core = core_of(context);

	tg_totals_collect(tg_core_lock(core), collection);
	tg_core_unlock(core);
	for (unsigned int i = 0; i < collection->count; i++) {
		tg_directory_complete(tg_core_directory(core), &collection->cables[i].port);
		tg_directory_complete(tg_core_directory(core), &collection->cables[i].peer);
	}
}

static void publish(void *context, struct tg_event *event)
{
	tg_log_publish(((const struct tg_served *)context)->log, event);
}

struct tg_backend tg_backend_of(struct tg_served *served)
{
	const osm_subn_t *subnet = &tg_core_osm(served->core)->subn;
	const char *cache = getenv("OSM_CACHE_DIR");

	served->warnings = (struct tg_warnings){ .lock = PTHREAD_MUTEX_INITIALIZER };
	return (struct tg_backend){
		.context = served,
		.config_file = subnet->opt.config_file,
		.cache_folder = cache && *cache ? cache : OSM_DEFAULT_CACHE_DIR,
		.sm_guid = cl_ntoh64(subnet->sm_port_guid),
		.recent = tg_log_recent(served->log),
		.warnings = &served->warnings,
		.status = read_status,
		.ports = list_ports,
		.subscribers = list_subscribers,
		.find = find_ports,
		.configure = configure,
		.preview = preview_order,
		.order = give_order,
		.progress = read_progress,
		.options = read_options,
		.revision = read_revision,
		.snapshot = take_snapshot,
		.stored = note_stored,
		.restore = restore,
		.merge = merge,
		.collect = collect,
		.publish = publish,
	};
}
