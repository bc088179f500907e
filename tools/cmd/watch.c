// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard watch: the inventory, the causes, the socket and the outputs, beside any SM. */
#include "config/watch-file.h"
#include "service/services.h"
#include "service/store/plan-files.h"
#include "tools/cli/name-map.h"
#include "tools/cli/process.h"
#include "tools/cli/watch-paths.h"
#include "tools/cmd/commands.h"
#include "tools/mad/keys.h"
#include "tools/scan/watch.h"

static struct {
	char **words;
	char *config;
} given;

static const GOptionEntry options[] = {
	TG_VALUES("options", 'o', &given.words,
		  "Words of trapguard-options(5), after those of the file", "WORDS"),
	TG_VALUE("config", 'F', &given.config,
		 "A file of such words (" SYSCONFDIR "/" TG_WATCH_CONFIG_NAME ")", "FILE"),
	TG_MAP_OPTION,
	{ 0 },
};

static void complain(G_GNUC_UNUSED void *context, const char *message)
{
	tg_note("%s", message);
}

/* Unlike an SM, this can refuse to start, which is the plainest way to tell of a mistake. */
static void read_options(struct tg_options *parsed, const char *path, const char *words)
{
	struct tg_plan *plan;

	if (tg_watch_options_read(parsed, path, !given.config, words, complain, NULL))
		exit(tg_usage_status);
	plan = tg_plan_files_read(parsed->plan);
	if (plan->problems.fatal) {
		tg_note("%s", (char *)plan->problems.messages->pdata[0]);
		exit(tg_usage_status);
	}
	tg_plan_free(plan);
}

static void announce(struct tg_session *session, const struct tg_options *parsed)
{
	tg_core_say(session->host.core, TG_EVENT_STARTED, "version %s, watching from %s port %d",
		    TG_VERSION, session->port.ca, session->port.number);
	for (enum tg_cause cause = TG_CAUSE_FLAPPING; cause < TG_CAUSES; cause++)
		if (parsed->actions[cause] == TG_DISABLE)
			tg_core_say(
				session->host.core, TG_EVENT_OPTION,
				"on_%s=disable only reports: trapguard watch disables nothing by itself",
				tg_cause_name(cause));
}

static int serve(struct tg_session *session)
{
	struct tg_services *services = tg_services_start(session->backend);
	const bool reachable = tg_services_have_socket(services);

	if (reachable)
		tg_watch_run(session);
	tg_core_say_stopped(session->host.core);
	tg_services_stop(services);
	return reachable && !session->port.broken ? EXIT_SUCCESS : EXIT_FAILURE;
}

int tg_cmd_watch(char **argv)
{
	static const struct tg_usage usage = {
		.summary =
			"Watch every cable from this node, beside any SM, until it is stopped. The other\n"
			"commands then work as they do with the plugin. It disables nothing by itself.",
		.options = options,
		.groups = { &tg_local_options, &tg_key_options },
	};
	static struct tg_session session;
	static struct tg_options parsed;
	g_autofree char *folder = tg_watch_folder(), *words = NULL, *path = NULL;
	g_autoptr(GError) error = NULL;
	int status;

	tg_parse_args(&usage, argv);
	path = given.config ? g_strdup(given.config) : tg_watch_config();
	words = g_strjoinv(" ", given.words ?: (char *[]){ NULL });
	read_options(&parsed, path, words);
	if (!tg_map_load(&error))
		return tg_fail("%s", error->message);
	tg_catch_stop_signals();
	tg_session_open_port(&session);
	if (!*parsed.state_file || (parsed.history && !*parsed.history_file))
		g_mkdir_with_parents(folder, 0750);
	session.host.may_set = true;
	session.host.log = stderr;
	tg_session_start(&session, (struct tg_host){ .parsed = &parsed,
						     .config_file = path,
						     .config_optional = !given.config,
						     .watch_options = words,
						     .cache_folder = folder });
	announce(&session, &parsed);
	status = serve(&session);
	tg_session_end(&session);
	return status;
}
