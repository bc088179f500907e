// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/order/orders.h"

#include <string.h>
#include <unistd.h>

#include "service/control/request.h"
#include "tools/order/order.h"
#include "tools/client/targets.h"
#include "tools/print/rows.h"

static char *note;

static const GOptionEntry options[] = {
	TG_VALUE("note", 'm', &note, "Say why, for whoever looks next", "TEXT"),
	TG_JSON_FLAG("Print JSON, a line for each link"),
	{ 0 },
};

const struct tg_option_group tg_order_options = { "The order:", options };

json_t *tg_order_new(const char *command)
{
	json_t *request = tg_request_new(command, NULL);

	if (note && strlen(note) > TG_NOTE_MOST)
		tg_usage_error("a note has at most %d bytes", TG_NOTE_MOST);
	if (note)
		json_object_set_new(request, "note", tg_json_text(note));
	return request;
}

static bool give(const struct tg_orders *orders, const char *port, GError **error)
{
	json_t *request = json_copy(orders->request);
	g_autoptr(GArray) rows = tg_rows_new();
	json_auto_t *last = NULL;

	json_object_set_new(request, "port", tg_json_text(port));
	if (orders->dry_run)
		return tg_preview_send(request, error);
	last = tg_call(request, tg_add_record, rows, error);
	return last && tg_order_follow(rows, last, orders->awaited, error);
}

static bool is_switch(const struct tg_orders *orders, const struct tg_record *row)
{
	return !row->end.port.id.number &&
	       (orders->awaited == TG_PENDING_DRAIN || orders->awaited == TG_PENDING_RELEASE);
}

static struct tg_text label_of(const struct tg_orders *orders, const struct tg_record *row)
{
	return is_switch(orders, row) ? tg_node_text(&row->end.port) :
					tg_cable_text(&row->end.port, &row->peer.port);
}

static bool is_confirmed(const struct tg_orders *orders, const GArray *rows, GError **error)
{
	char answer[8] = "";

	for (guint i = 0; i < rows->len; i++) {
		const struct tg_text notes = tg_row_notes(tg_row_at(rows, i), tg_port_text);

		tg_write(stderr, "  %s%s%s", label_of(orders, tg_row_at(rows, i)).str,
			 *notes.str ? ": " : "", notes.str);
	}
	fprintf(stderr, "%s %u %s? [y/N] ", orders->all ? "Release" : "Disable", rows->len,
		rows->len == 1 ? "link" : "links");
	if (!fgets(answer, sizeof(answer), stdin))
		fputc('\n', stderr);
	g_strstrip(answer);
	return !g_ascii_strcasecmp(answer, "y") || !g_ascii_strcasecmp(answer, "yes") ||
	       tg_set_error(error, "nothing was done; answer yes, or give --yes");
}

static struct tg_text port_of(const struct tg_orders *orders, const struct tg_record *row)
{
	struct tg_text port = tg_guid_text(&row->end.port);

	if (is_switch(orders, row))
		*strchr(port.str, '/') = '\0';
	return port;
}

/* A tg_item_fn that keeps the items in a JSON array. */
static bool keep_item(void *items, const json_t *item, char why[TG_WHY_SIZE])
{
	g_strlcpy(why, "out of memory", TG_WHY_SIZE);
	return !json_array_append(items, (json_t *)item);
}

/*
 * Orders as many targets from `first` on as one request takes, and returns the items of the answer.
 * They are all read before any order is waited for, or the plugin would drop us.
 */
static json_t *give_list(const struct tg_orders *orders, const GArray *targets, guint first,
			 GError **error)
{
	json_t *request = json_copy(orders->request), *ports = json_array(), *items = json_array();

	for (guint i = first; i < MIN(targets->len, first + TG_MOST_LISTED_PORTS); i++)
		json_array_append_new(ports,
				      json_string(port_of(orders, tg_row_at(targets, i)).str));
	json_object_set_new(request, "ports", ports);
	json_decref(tg_call(request, keep_item, items, error));
	return items;
}

struct progress {
	const struct tg_orders *orders;
	const GArray *targets;
	guint done, failed;
};

static void note_result(struct progress *progress, const GError *error)
{
	const struct tg_record *row = tg_row_at(progress->targets, progress->done++);

	if (error)
		tg_note("%s: %s", label_of(progress->orders, row).str, error->message);
	progress->failed += !!error;
}

/* Each order has its rows, and then its outcome. */
static void follow_list(struct progress *progress, const json_t *items)
{
	g_autoptr(GArray) rows = tg_rows_new();
	g_autoptr(GError) error = NULL;
	char why[TG_WHY_SIZE];

	for (size_t i = 0; i < json_array_size(items) && progress->done < progress->targets->len;
	     i++) {
		const json_t *item = json_array_get(items, i),
			     *last = json_object_get(item, "outcome");

		if (!last && !error && !tg_add_record(rows, item, why))
			tg_bad_reply(&error, why);
		if (!last)
			continue;
		if (!error && tg_is_accepted(last, &error))
			tg_order_follow(rows, last, progress->orders->awaited, &error);
		note_result(progress, error);
		g_clear_error(&error);
		g_array_set_size(rows, 0);
	}
}

static void give_in_lists(struct progress *progress)
{
	g_autoptr(GError) error = NULL;

	while (!error && progress->done < progress->targets->len) {
		const guint first = progress->done;
		json_auto_t *items = give_list(progress->orders, progress->targets, first, &error);

		follow_list(progress, items);
		if (!error && progress->done == first)
			tg_bad_reply(&error, "it holds no outcome");
	}
	if (!error)
		return;
	tg_note("%s\n'trapguard ports' shows what became of the other orders", error->message);
	progress->failed += progress->targets->len - progress->done;
}

static void preview_each(struct progress *progress)
{
	if (progress->targets->len > 1)
		tg_note("each is judged as if it were the only one");
	while (progress->done < progress->targets->len) {
		const struct tg_record *row = tg_row_at(progress->targets, progress->done);
		g_autoptr(GError) error = NULL;

		if (!tg_json_wanted)
			tg_print("== %s", label_of(progress->orders, row).str);
		give(progress->orders, port_of(progress->orders, row).str, &error);
		note_result(progress, error);
	}
}

static int give_each(const struct tg_orders *orders, const GArray *rows)
{
	struct progress progress = { .orders = orders, .targets = rows };

	(orders->dry_run ? preview_each : give_in_lists)(&progress);
	if (progress.failed && rows->len > 1)
		tg_note("%u of %u failed", progress.failed, rows->len);
	return progress.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

/*
 * A forgotten port number must not disable a whole switch, nor have a script wait for an answer.
 * `refusal` is the plugin's for a single operand, or NULL.
 */
static int give_many(const struct tg_orders *orders, char *const *operands, const GError *refusal)
{
	g_autoptr(GArray) rows = tg_rows_new();
	struct tg_targets targets = { .rows = rows };
	g_autoptr(GError) error = NULL;
	bool asks;

	if (!(orders->all ? tg_targets_find_all(&targets, orders->accepting, &error) :
			    tg_targets_find(&targets, operands, orders->awaited, &error)))
		return tg_fail("%s", refusal && refusal->code == TG_MANY_PORTS_ERROR &&
						     error->code == refusal->code ?
					     refusal->message :
					     error->message);
	if (!rows->len)
		tg_note(orders->accepting ? "no cable is down, miswired or degraded" :
					    "no link is disabled or drained");
	asks = rows->len && !orders->yes && !orders->dry_run && !orders->accepting &&
	       (orders->all || (targets.whole && orders->awaited == TG_PENDING_DISABLE));
	if (asks && !orders->all && !isatty(STDIN_FILENO))
		return tg_fail("%s%sto disable all %u links, give --yes",
			       refusal ? refusal->message : "", refusal ? "\n" : "", rows->len);
	if (asks && !is_confirmed(orders, rows, &error))
		return tg_fail("%s", error->message);
	return give_each(orders, rows);
}

/* A single operand is first sent as it is, because a name may have a comma. */
int tg_orders_send(const struct tg_orders *orders, char *const *operands)
{
	json_auto_t *request G_GNUC_UNUSED = orders->request;
	g_autoptr(GArray) specs = tg_specs_of(operands);
	g_autoptr(GError) error = NULL;
	struct tg_port_spec spec;

	if (!*operands || operands[1] || tg_port_spec_parse(&spec, *operands, strlen(*operands)))
		return give_many(orders, operands, NULL);
	if (give(orders, *operands, &error))
		return EXIT_SUCCESS;
	if (g_error_matches(error, G_FILE_ERROR, TG_MANY_PORTS_ERROR) ||
	    (g_error_matches(error, G_FILE_ERROR, TG_NO_SUCH_PORT_ERROR) && specs->len > 1))
		return give_many(orders, operands, error);
	return tg_fail("%s", error->message);
}
