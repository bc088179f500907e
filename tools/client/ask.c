// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/ask.h"

#include "tools/cli/name-map.h"
#include "tools/print/rows.h"

struct worst {
	GArray *rows;
	size_t most;
	bool muted_too;
};

struct event_reader {
	tg_event_fn *each;
	void *data;
};

static bool ask(json_t *request, tg_item_fn *each, void *data, GError **error)
{
	json_auto_t *last = tg_call(request, each, data, error);

	return last;
}

static bool take_status(void *data, const json_t *item, char why[TG_WHY_SIZE])
{
	struct tg_status *status = data;

	if (!tg_status_read(item, status, why))
		return false;
	tg_map_rename(&status->summary.suspect_switch);
	for (uint32_t i = 0; i < TG_MOST_GONE; i++)
		tg_map_rename(&status->summary.inventory.gone[i].port);
	for (unsigned int i = 0; i < status->other_sm_count; i++)
		tg_map_rename(&status->other_sms[i].port);
	return true;
}

bool tg_ask_status(struct tg_status *status, GError **error)
{
	*status->plugin_version = '\0';
	return ask(tg_request_new("status", NULL), take_status, status, error) &&
	       (*status->plugin_version || tg_bad_reply(error, "it holds no status"));
}

bool tg_ask_record(json_t *request, struct tg_record *record, GError **error)
{
	struct tg_record read = { 0 };
	json_auto_t *last = tg_call(request, tg_take_record, &read, error);

	if (!last || (!read.end.port.id.guid && !tg_bad_reply(error, "it holds no port")))
		return false;
	*record = read;
	return true;
}

static bool take_row(void *data, const json_t *item, char why[TG_WHY_SIZE])
{
	const struct worst *worst = data;
	struct tg_record record;

	if (!tg_take_record(&record, item, why))
		return false;
	if (worst->muted_too || !tg_record_is_muted(&record))
		tg_records_offer(worst->rows, &record, worst->most);
	return true;
}

static GArray *ask_rows(json_t *request, size_t most, bool muted_too, GError **error)
{
	g_autoptr(GArray) rows = tg_rows_new();

	if (!ask(request, take_row, &(struct worst){ rows, most, muted_too }, error))
		return NULL;
	tg_records_keep_worst(rows, most);
	return g_steal_pointer(&rows);
}

GArray *tg_ask_worst(size_t most, bool muted_too, GError **error)
{
	return ask_rows(tg_request_new("ports", NULL), most, muted_too, error);
}

static GArray *ask_other_rows(const char *key, GError **error)
{
	json_t *request = tg_request_new("ports", NULL);

	json_object_set_new(request, key, json_true());
	return ask_rows(request, SIZE_MAX, true, error);
}

GArray *tg_ask_inactive(GError **error)
{
	return ask_other_rows("inactive", error);
}

GArray *tg_ask_unread(GError **error)
{
	return ask_other_rows("unread", error);
}

static bool take_listed(void *data, const json_t *item, char why[TG_WHY_SIZE])
{
	const struct tg_listing *listing = data;
	struct tg_listed_cable cable = { 0 };
	struct tg_node node = { 0 };

	if (json_object_get(item, "link"))
		return tg_fields_read(item, tg_listed_cable_fields, &cable, why) &&
		       g_array_append_val(listing->cables, cable);
	if (!tg_fields_read(item, tg_node_fields, &node, why))
		return false;
	tg_map_rename(&node.port);
	return g_array_append_val(listing->nodes, node);
}

struct tg_subnet *tg_ask_subnet(GError **error)
{
	TG_LISTING(listing);
	struct tg_subnet *subnet;

	if (!ask(tg_request_new("cabling", NULL), take_listed, &listing, error))
		return NULL;
	subnet = tg_listing_subnet(&listing);
	tg_subnet_mark_shared_names(subnet);
	return subnet;
}

static bool take_subscriber(void *rows, const json_t *item, char why[TG_WHY_SIZE])
{
	struct tg_subscriber_record subscriber = { 0 };

	if (!tg_fields_read(item, tg_subscriber_fields, &subscriber, why))
		return false;
	tg_map_rename(&subscriber.port);
	return g_array_append_val(rows, subscriber);
}

GArray *tg_ask_subscribers(GError **error)
{
	g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct tg_subscriber_record));

	return ask(tg_request_new("subscribers", NULL), take_subscriber, rows, error) ?
		       g_steal_pointer(&rows) :
		       NULL;
}

static bool take_event(void *data, const json_t *item, char why[TG_WHY_SIZE])
{
	const struct event_reader *reader = data;
	struct tg_event event;

	if (!tg_event_read(item, &event, why))
		return false;
	tg_map_rename(&event.port);
	tg_map_rename(&event.peer);
	reader->each(reader->data, &event);
	return true;
}

bool tg_ask_events(json_t *request, tg_event_fn *each, void *data, GError **error)
{
	return ask(request, take_event, &(struct event_reader){ each, data }, error);
}
