// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/summary.h"

#include <inttypes.h>
#include <string.h>

#include "tools/client/client.h"
#include "tools/print/rows.h"

/* Rows between two sorts, so that memory stays small however many ports have trapped. */
#define BATCH 4096

struct worst {
	json_t *rows;
	size_t most;
	bool muted_too;
};

static bool ask(const char *command, tg_item_fn *each, void *data, char **why)
{
	json_auto_t *last = tg_client_try(tg_client_request(command, NULL), each, data);

	if (!json_object_get(last, "error"))
		return true;
	*why = tg_safe_text(tg_get_text(last, "error"));
	return false;
}

static bool merge(void *status, json_t *item)
{
	return json_object_update(status, item) == 0;
}

json_t *tg_fetch_status(char **why)
{
	json_auto_t *status = json_object();

	return ask("status", merge, status, why) ? json_incref(status) : NULL;
}

static bool collect(void *data, json_t *row)
{
	struct worst *worst = data;

	if (worst->muted_too || !*tg_get_text(row, "muted_until"))
		json_array_append(worst->rows, row);
	if (json_array_size(worst->rows) % BATCH == 0 && json_array_size(worst->rows) > worst->most)
		tg_rows_keep_worst(worst->rows, worst->most);
	return true;
}

json_t *tg_fetch_worst_rows(size_t most, bool muted_too, char **why)
{
	json_auto_t *rows = json_array();
	struct worst worst = { rows, most, muted_too };

	if (!ask("ports", collect, &worst, why))
		return NULL;
	tg_rows_keep_worst(rows, most);
	return json_incref(rows);
}

enum tg_alarm tg_status_alarm(const json_t *status)
{
	const json_t *unmuted = json_object_get(status, "unmuted_ports");

	if (tg_get_count(unmuted, "disabled") || tg_get_count(unmuted, "held"))
		return TG_ALARM_CRITICAL;
	if (tg_get_count(unmuted, "noisy") ||
	    tg_get_count(json_object_get(status, "ports"), "chronic"))
		return TG_ALARM_WARNING;
	return TG_ALARM_OK;
}

const char *tg_alarm_name(enum tg_alarm alarm)
{
	static const char *const names[] = { "OK", "WARNING", "CRITICAL", "UNKNOWN" };

	return names[alarm];
}

static void add_count(GString *list, const json_t *counts, const char *key)
{
	g_autofree char *words = g_strdelimit(g_strdup(key), "_", ' ');

	if (tg_get_count(counts, key))
		tg_list_add(list, "%" PRId64 " %s", tg_get_count(counts, key), words);
}

char *tg_status_headline(const json_t *status)
{
	const json_t *unmuted = json_object_get(status, "unmuted_ports");
	const json_t *ports = json_object_get(status, "ports");
	const char *role = tg_get_text(json_object_get(status, "sm"), "state");
	g_autoptr(GString) text = g_string_new(NULL);

	add_count(text, unmuted, "disabled");
	add_count(text, unmuted, "held");
	add_count(text, unmuted, "noisy");
	add_count(text, ports, "chronic");
	if (!text->len && strcmp(role, "master") == 0)
		tg_list_add(text, "no port needs attention");
	add_count(text, ports, "muted");
	if (strcmp(role, "standby") == 0)
		tg_list_add(text, "this SM is a standby: traps go to the master");
	else if (strcmp(role, "master") != 0)
		tg_list_add(text, "this SM is %s, and takes no traps", role);
	g_string_prepend(text, " - ");
	g_string_prepend(text, tg_alarm_name(tg_status_alarm(status)));
	return tg_safe_text(text->str);
}

char *tg_status_sm(const json_t *status)
{
	const json_t *sm = json_object_get(status, "sm");
	g_autofree char *text = g_strdup_printf("%s, LID %" PRId64 ", %s", tg_get_text(sm, "state"),
						tg_get_count(sm, "lid"), tg_get_text(sm, "guid"));

	return tg_safe_text(text);
}

char *tg_status_traps(const json_t *status)
{
	const json_t *traps = json_object_get(status, "traps");
	GString *text = g_string_new(NULL);

	tg_list_add(text, "%" PRId64 " received", tg_get_count(traps, "received"));
	for (unsigned int outcome = 0; outcome < TG_TRAP_OUTCOMES; outcome++)
		add_count(text, traps, tg_trap_outcome_name(outcome));
	return g_string_free(text, FALSE);
}
