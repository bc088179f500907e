// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/backend.h"

#include <unistd.h>
#include <inttypes.h>

#include "core/discovery.h"
#include "core/lock.h"
#include "core/log.h"
#include "core/names.h"
#include "core/route/routing.h"
#include "record/inventory.h"
#include "core/plan.h"

static void warn_of_unwatched(struct tg_core *core, const struct tg_inventory_summary *inventory)
{
	const struct tg_port *port = &inventory->unread_port;

	if (inventory->unlisted)
		tg_warnings_raise(&core->warnings, TG_WARNING_UNWATCHED, 0,
				  "see LIMITS in trapguard-plugin(7)",
				  "%" PRIu64
				  " cables are not watched or not listed, for lack of room",
				  inventory->unlisted);
	else if (inventory->unread)
		tg_warnings_raise(
			&core->warnings, TG_WARNING_UNWATCHED, 0,
			"try perfquery on that port from the SM's host; muting its cable ends this warning",
			"the counters or the speed of %" PRIu64
			" %s cannot be read, as at \"%s\" port %u",
			inventory->unread, inventory->unread == 1 ? "cable" : "cables", port->name,
			port->id.number);
	else
		tg_warnings_clear(&core->warnings, TG_WARNING_UNWATCHED);
}

static void summarize(struct tg_core *core, struct tg_summary *summary)
{
	uint32_t cursor = 0;

	/* A sweep that has just ended counts, whether the worker has got to it or not. */
	tg_discovery_follow(core);
	while (TG_READ_LEDGER(core, tg_ledger_summarize, &cursor, TG_SM(core, now), summary))
		continue;
	cursor = 0;
	while (TG_READ_LEDGER(core, tg_ledger_summarize_inventory, &cursor, TG_SM(core, now),
			      &summary->inventory))
		continue;
	warn_of_unwatched(core, &summary->inventory);
}

static void read_status(void *context, struct tg_status *status)
{
	struct tg_core *core = context;

	*status = (struct tg_status){ .plugin_version = TG_VERSION,
				      .started = core->started,
				      .pid = getpid(),
				      .watch = TG_SM(core, settings).rules.foreign };
	tg_core_options(core, &status->options);
	TG_SM(core, status, status);
	tg_names_read_unmatched(core, status->unmatched);
	for (unsigned int i = 0; i < status->other_sm_count; i++)
		tg_names_complete(core, &status->other_sms[i].port);
	tg_copies_read(&core->copies, status);
	summarize(core, &status->summary);
	tg_warnings_read(&core->warnings, status);
	status->routing = tg_routing_lock(core)->status;
	tg_routing_unlock(core);
}

static size_t list_subscribers(void *context, uint32_t *cursor, struct tg_subscriber_record *rows,
			       size_t room)
{
	struct tg_core *core = context;
	const size_t count = TG_SM(core, reports->subscribers, cursor, rows, room);

	for (size_t i = 0; i < count; i++)
		tg_names_complete(core, &rows[i].port);
	return count;
}

static enum tg_order_progress read_progress(void *core, const struct tg_order *order,
					    char outcome[TG_DETAIL_SIZE])
{
	return TG_READ_LEDGER(core, tg_ledger_order_progress, order, outcome);
}

static void configure(void *context, const struct tg_options *options)
{
	struct tg_core *core = context;

	tg_core_configure(core, options);
	TG_SM(core, reports->configure, options);
	tg_names_review_protect(core, TG_READ_LEDGER(core, tg_ledger_is_master), true);
	tg_core_tell(core);
	tg_core_wake(core);
}

static void read_revision(void *core, uint64_t *revision)
{
	*revision = TG_READ_LEDGER(core, tg_ledger_revision);
}

static void take_snapshot(void *context, struct tg_snapshot *snapshot)
{
	struct tg_core *core = context;
	struct tg_record record;
	uint32_t cursor = 0;

	TG_READ_LEDGER(core, tg_ledger_begin_snapshot, TG_SM(core, moment), snapshot);
	while (TG_READ_LEDGER(core, tg_ledger_next_stored, &cursor, TG_SM(core, moment), &record))
		g_array_append_val(snapshot->records, record);
}

static void note_stored(void *context, uint64_t revision)
{
	struct tg_core *core = context;

	if (!TG_LEDGER(core, tg_ledger_stored, revision))
		return;
	tg_core_wake(core);
	tg_recent_nudge(core->backend.recent);
}

static void restore(void *context, const struct tg_snapshot *snapshot)
{
	struct tg_core *core = context;

	TG_LEDGER(core, tg_ledger_begin_restore, snapshot, TG_SM(core, moment));
	for (unsigned int i = 0; i < snapshot->records->len; i++)
		TG_LEDGER(core, tg_ledger_restore,
			  &g_array_index(snapshot->records, struct tg_record, i),
			  TG_SM(core, moment));
	tg_core_tell(core);
	tg_core_wake(core);
}

static void merge(void *context, struct tg_merge *merge)
{
	struct tg_core *core = context;

	tg_discovery_follow(core);
	for (bool more = true; more;) {
		more = TG_LEDGER(core, tg_ledger_merge, merge, TG_SM(core, now));
		tg_core_tell_events(core);
	}
	tg_core_tell(core);
	tg_core_wake(core);
}

static void read_inventory_version(void *core, uint32_t *version)
{
	*version = TG_READ_LEDGER(core, tg_ledger_inventory_version);
}

static void format_inventory(void *core, GString *text)
{
	TG_INVENTORY_LIST(list);
	uint32_t cursor = 0;

	while (TG_READ_LEDGER(core, tg_ledger_list_inventory, &cursor, &list))
		continue;
	tg_inventory_format(text, &list);
}

static void expect(void *core, const struct tg_inventory_list *list)
{
	tg_names_remember(core, list->nodes);
	TG_LEDGER(core, tg_ledger_expect, list);
	tg_plan_outdate(core);
	tg_discovery_repeat(core);
	tg_core_tell(core);
	tg_core_wake(core);
}

static void follow_plan(void *core, struct tg_plan *plan)
{
	tg_plan_set(core, plan);
	tg_discovery_repeat(core);
	tg_core_wake(core);
}

static void collect(void *core, struct tg_collection *collection)
{
	TG_LEDGER(core, tg_ledger_collect, collection);
	for (unsigned int i = 0; i < collection->count; i++) {
		tg_names_complete(core, &collection->cables[i].port);
		tg_names_complete(core, &collection->cables[i].peer);
	}
}

bool tg_backend_init(struct tg_core *core)
{
	core->backend = (struct tg_backend){
		.context = core,
		.config_file = core->host.config_file,
		.config_optional = core->host.config_optional,
		.watch_options = core->host.watch_options,
		.cache_folder = core->host.cache_folder,
		.sm_guid = core->host.guid,
		.recent = tg_recent_new(),
		.warnings = &core->warnings,
		.copies = &core->copies,
		.status = read_status,
		.ports = tg_ports_list,
		.inactive = tg_ports_list_inactive,
		.unread = tg_ports_list_unread,
		.subscribers = list_subscribers,
		.find = tg_ports_find,
		.listing = tg_listing_make,
		.table = core->host.ops->tables ? tg_listing_copy_table : NULL,
		.configure = configure,
		.preview = tg_orders_preview,
		.order = tg_orders_give,
		.progress = read_progress,
		.options = tg_core_options,
		.revision = read_revision,
		.snapshot = take_snapshot,
		.stored = note_stored,
		.restore = restore,
		.merge = merge,
		.inventory_version = read_inventory_version,
		.inventory = format_inventory,
		.expect = expect,
		.plan = follow_plan,
		.collect = collect,
		.publish = tg_log_publish,
	};
	return core->backend.recent;
}
