// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rereads our options from opensm.conf, or from the file of trapguard watch: all of them, or after
 * a mistake none. */
#include "service/control/lines.h"

#include <string.h>

#include "config/conf-file.h"
#include "record/json.h"
#include "service/thread.h"
#include "config/watch-file.h"
#include "service/store/plan-files.h"

#define MOST_COMPLAINTS 16
#define DISK_TIMEOUT_S 5
#define RELOAD_BY(user) \
	(&(struct tg_event){ .kind = TG_EVENT_RELOAD, .ordered = true, .uid = (user) })

/* On a thread of its own: a disk that hangs must not keep the socket, or OpenSM's exit, waiting. */
struct tg_reading {
	pthread_t thread;
	char *path, *watch_options;
	bool optional;
	struct tg_options options;
	json_t *complaints;
	json_t *warnings;
};

static const char *const fixed_keys[] = {
	"max_ports", "max_subscribers", "socket", "socket_group", "state_file",
	"history",   "history_file",	"inband", NULL,
};

static void complain(void *complaints, const char *message)
{
	if (json_array_size(complaints) < MOST_COMPLAINTS)
		json_array_append_new(complaints, tg_json_text(message));
}

static void complain_of_line(void *complaints, unsigned int line, const char *message)
{
	g_autofree char *text = g_strdup_printf("line %u: %s", line, message);

	complain(complaints, text);
}

static void read_opensm_conf(struct tg_reading *reading)
{
	g_autoptr(GError) error = NULL;
	unsigned int plugins;
	struct tg_conf conf;

	if (!tg_conf_read(&conf, reading->path, complain_of_line, reading->warnings, &error)) {
		complain(reading->complaints, error->message);
		return;
	}
	/* An empty or half-written file must not reset every option, protect among them. */
	if (!tg_conf_loads(&conf, "trapguard", &plugins))
		complain(reading->complaints, "event_plugin_name does not name trapguard");
	tg_options_parse(&reading->options, conf.plugin_options, complain, reading->complaints);
	tg_conf_clear(&conf);
}

static void *read_options(void *context)
{
	struct tg_reading *reading = context;
	struct tg_plan *plan;

	if (reading->watch_options)
		tg_watch_options_read(&reading->options, reading->path, reading->optional,
				      reading->watch_options, complain, reading->complaints);
	else
		read_opensm_conf(reading);
	plan = tg_plan_files_read(reading->options.plan);
	for (guint i = 0; i < plan->problems.messages->len; i++)
		complain(plan->problems.fatal ? reading->complaints : reading->warnings,
			 plan->problems.messages->pdata[i]);
	tg_plan_free(plan);
	return NULL;
}

static void free_reading(struct tg_reading **reading)
{
	g_free((*reading)->path);
	g_free((*reading)->watch_options);
	json_decref((*reading)->complaints);
	json_decref((*reading)->warnings);
	g_clear_pointer(reading, g_free);
}

/* Returns NULL once `*reading` is complete, or why it is not. */
static const char *read_in_time(struct tg_reading **reading, const struct tg_backend *backend)
{
	struct timespec limit;

	if (!backend->config_file)
		return "OpenSM was started without a configuration file";
	if (*reading && pthread_tryjoin_np((*reading)->thread, NULL) != 0)
		return "the last reload is still waiting for the disk";
	if (*reading)
		free_reading(reading);
	*reading = g_new(struct tg_reading, 1);
	**reading = (struct tg_reading){ .path = g_strdup(backend->config_file),
					 .watch_options = g_strdup(backend->watch_options),
					 .optional = backend->config_optional,
					 .complaints = json_array(),
					 .warnings = json_array() };
	if (tg_thread_start(&(*reading)->thread, "tg-reload", read_options, *reading)) {
		free_reading(reading);
		return "cannot start a thread";
	}
	clock_gettime(CLOCK_REALTIME, &limit);
	limit.tv_sec += DISK_TIMEOUT_S;
	if (pthread_timedjoin_np((*reading)->thread, NULL, &limit) != 0)
		return "the file was not read within " G_STRINGIFY(DISK_TIMEOUT_S) " s";
	return NULL;
}

static void keep(const struct tg_option *option, struct tg_options *fresh,
		 const struct tg_options *running)
{
	memcpy((char *)fresh + option->offset, (const char *)running + option->offset,
	       tg_option_size(option));
}

/* Lists the changes, and takes back from `fresh` those that need a restart. */
static json_t *compare(struct tg_options *fresh, const struct tg_options *running)
{
	json_t *changes = json_array();

	for (const struct tg_option *option = tg_option_table; option->key; option++) {
		g_autofree char *from = tg_option_value(option, running);
		g_autofree char *to = tg_option_value(option, fresh);
		const bool fixed = g_strv_contains(fixed_keys, option->key);

		if (strcmp(from, to) == 0)
			continue;
		if (fixed)
			keep(option, fresh, running);
		json_array_append_new(changes,
				      json_pack("{s:s, s:o, s:o, s:b}", "option", option->key,
						"from", tg_json_text(from), "to", tg_json_text(to),
						"needs_restart", fixed));
	}
	return changes;
}

static char *summarize(const json_t *changes)
{
	GString *text = g_string_new(json_array_size(changes) ? "" : "nothing changed");

	for (size_t i = 0; i < json_array_size(changes); i++) {
		const json_t *change = json_array_get(changes, i);

		g_string_append_printf(text, "%s%s=%s", i ? ", " : "",
				       json_string_value(json_object_get(change, "option")),
				       json_string_value(json_object_get(change, "to")));
		if (json_is_true(json_object_get(change, "needs_restart")))
			g_string_append(text, " (needs a restart)");
	}
	return g_string_free(text, FALSE);
}

static json_t *apply(const struct tg_backend *backend, uint32_t uid, struct tg_options *fresh)
{
	g_autofree char *summary = NULL;
	struct tg_options running;
	json_t *changes;

	backend->options(backend->context, &running);
	changes = compare(fresh, &running);
	summary = summarize(changes);
	backend->configure(backend->context, fresh);
	tg_backend_publish(backend, RELOAD_BY(uid), "%s", summary);
	return json_pack("{s:b, s:o, s:o}", "ok", true, "message", tg_json_text(summary), "changes",
			 changes);
}

static void warn_of_unmatched(const struct tg_backend *backend, json_t *warnings)
{
	g_auto(GStrv) entries = NULL;
	struct tg_status status;

	backend->status(backend->context, &status);
	entries = tg_port_list_split(status.unmatched);
	for (char **entry = entries; *entry; entry++) {
		g_autofree char *text = g_strdup_printf(TG_UNMATCHED_FORMAT, *entry);

		complain(warnings, text);
	}
}

static json_t *refuse(const struct tg_backend *backend, uint32_t uid, json_t *complaints)
{
	tg_backend_publish(backend, RELOAD_BY(uid), "refused: %s",
			   json_string_value(json_array_get(complaints, 0)));
	return json_pack("{s:s, s:o}", "error", "refused: every option stays as it was",
			 "complaints", complaints);
}

json_t *tg_control_reload(const struct tg_backend *backend, uint32_t uid,
			  struct tg_reading **reading)
{
	const char *failure = read_in_time(reading, backend);
	json_t *line;

	if (failure)
		return refuse(backend, uid, json_pack("[s]", failure));
	if (json_array_size((*reading)->complaints)) {
		line = refuse(backend, uid, json_incref((*reading)->complaints));
	} else {
		line = apply(backend, uid, &(*reading)->options);
		warn_of_unmatched(backend, (*reading)->warnings);
	}
	json_object_set(line, "warnings", (*reading)->warnings);
	free_reading(reading);
	return line;
}
