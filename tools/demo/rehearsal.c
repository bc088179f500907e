// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/demo/rehearsal.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "config/conf-file.h"
#include "config/options.h"
#include "config/port-spec.h"
#include "config/value.h"
#include "config/words.h"
#include "tools/demo/roles.h"
#include "tools/cli/command.h"

#define DEFAULT_TRAPS 300
#define MAX_TRAPS 100000
#define CONF_KEY "event_plugin_options"
/* OpenSM's working folder is the trial's own. */
#define HERE "/proc/self/cwd/"

struct storm {
	uint64_t ports, traps;
	bool policy;
};

static struct {
	char *sm, *ports, *traps, *policy;
	char **named, **options;
} given;

const GOptionEntry tg_rehearsal_options[] = {
	{ "sm", 0, 0, G_OPTION_ARG_FILENAME, &given.sm,
	  "Where OpenSM runs (where the dump was initiated)", "NODE" },
	{ "port", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.named,
	  "A port that babbles; may be repeated", "NODE/PORT" },
	{ "ports", 0, 0, G_OPTION_ARG_FILENAME, &given.ports, "How many ports babble in all", "N" },
	{ "traps", 0, 0, G_OPTION_ARG_FILENAME, &given.traps, "Traps from each port (300)", "N" },
	{ "policy", 0, 0, G_OPTION_ARG_FILENAME, &given.policy, "babbling_port_policy (TRUE)",
	  "TRUE|FALSE" },
	{ "options", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.options,
	  "The plugin's options, as in opensm.conf", "WORDS" },
	G_OPTION_ENTRY_NULL,
};

bool tg_rehearsal_options_given(void)
{
	return given.sm || given.named || given.ports || given.traps || given.policy ||
	       given.options;
}

static int read_storm(struct storm *storm)
{
	if (given.ports && !tg_parse_count(given.ports, 1, TG_CAST_MAX_PORTS, &storm->ports))
		return tg_bad_value("--ports", given.ports,
				    "a number from 1 to " G_STRINGIFY(TG_CAST_MAX_PORTS));
	if (given.named && g_strv_length(given.named) > TG_CAST_MAX_PORTS)
		return tg_usage_error("at most %d ports may babble", TG_CAST_MAX_PORTS);
	if (given.traps && !tg_parse_count(given.traps, 1, MAX_TRAPS, &storm->traps))
		return tg_bad_value("--traps", given.traps,
				    "a number from 1 to " G_STRINGIFY(MAX_TRAPS));
	storm->policy = !given.policy || g_ascii_strcasecmp(g_strstrip(given.policy), "TRUE") == 0;
	if (!storm->policy && g_ascii_strcasecmp(given.policy, "FALSE") != 0)
		return tg_bad_value("--policy", given.policy, "TRUE or FALSE");
	return TG_EXIT_OK;
}

static void complain(void *context G_GNUC_UNUSED, const char *message)
{
	tg_note("--options: %s", message);
}

/* Going by type, so that a path option of the future cannot reach a site's files either. */
static bool reaches_outside(struct tg_span key)
{
	for (const struct tg_option *option = tg_option_table; option->key; option++)
		if (tg_span_is(key, option->key))
			return option->type == TG_OPTION_PATH || option->type == TG_OPTION_GROUP ||
			       tg_span_is(key, "syslog");
	return false;
}

static void keep_harmless(GString *line, const char *typed)
{
	struct tg_word word;

	while (tg_next_word(&typed, &word)) {
		g_autofree char *text = tg_span_printable(word.text);

		if (word.ours && !reaches_outside(word.key))
			g_string_append_printf(line, " %.*s", (int)word.text.length,
					       word.text.start);
		else if (word.ours)
			tg_note("left out, since a rehearsal writes only in its own folder: %s",
				text);
		else if (!tg_span_is(word.text, CONF_KEY))
			tg_note("left out, since it does not begin with trapguard.: %s", text);
	}
}

/* Ours come first, where a stray quote among the site's cannot swallow them. */
static int write_options(GString *line, struct tg_options *options)
{
	g_autofree char *typed = given.options ? g_strjoinv(" ", given.options) : g_strdup("");

	g_strdelimit(typed, "\r\n", ' ');
	if (strchr(typed, '#'))
		return tg_usage_error("--options: OpenSM would end the line at the #");
	if (tg_options_parse(options, typed, complain, NULL))
		return TG_EXIT_USAGE;
	g_string_assign(line, CONF_KEY " trapguard.socket=" HERE "trapguard.sock");
	if (*options->journal)
		g_string_append(line, " trapguard.journal=" HERE "journal.jsonl");
	if (*options->metrics_file)
		g_string_append(line, " trapguard.metrics_file=" HERE "metrics.prom");
	keep_harmless(line, typed);
	if (line->len > TG_CONF_MAX_LINE)
		return tg_usage_error("--options: the line would have %zu bytes; the limit is %d",
				      line->len, TG_CONF_MAX_LINE);
	return TG_EXIT_OK;
}

/* A file in memory, which the script inherits and nobody has to remove. -1 if that fails. */
static int write_topology(const struct tg_fabric *fabric)
{
	const int fd = memfd_create("fabric.topo", 0);
	FILE *file = fd < 0 ? NULL : fdopen(dup(fd), "w");
	bool failed;

	if (!file)
		return -1;
	tg_fabric_write(fabric, file);
	failed = ferror(file);
	return fclose(file) || failed ? -1 : fd;
}

static char *port_argument(const struct tg_fabric *fabric, const struct tg_sim_port *port)
{
	const struct tg_sim_port *peer = port->peer;
	g_autofree char *near = tg_cast_label(fabric, port->node);
	g_autofree char *far = tg_cast_label(fabric, peer->node);

	return g_strdup_printf("n%u %u n%u %u 0x%016" PRIx64 " %s/%u <-> %s/%u", port->node->index,
			       port->number, peer->node->index, peer->number, tg_sim_guid(port),
			       near, port->number, far, peer->number);
}

static int describe(const struct tg_fabric *fabric, const struct tg_cast *cast,
		    GPtrArray *arguments)
{
	g_autofree char *sm = tg_cast_label(fabric, cast->sm);
	const int fd = write_topology(fabric);

	if (fd < 0)
		return tg_fail("cannot copy the fabric: %s", g_strerror(errno));
	g_ptr_array_add(arguments, g_strdup_printf("/proc/self/fd/%d", fd));
	g_ptr_array_add(arguments, tg_fabric_sizes(fabric));
	g_ptr_array_add(arguments, g_strdup_printf("%u n%u n%u %s, %s", fabric->nodes->len,
						   cast->listener->index, cast->sm->index, sm,
						   cast->why_there));
	for (unsigned int i = 0; i < cast->ports->len; i++)
		g_ptr_array_add(arguments, port_argument(fabric, cast->ports->pdata[i]));
	return TG_EXIT_OK;
}

/* ibsim makes up the GUIDs of a host's ports, which may bring one into the list, or out of it. */
static void check_end(const struct tg_sim_port *port, const char *protect)
{
	struct tg_port end = tg_sim_end(port);
	const bool really = tg_port_list_has(protect, &end);

	end.id.guid = tg_sim_guid(port);
	if (tg_port_list_has(protect, &end) != really)
		tg_note("0x%016" PRIx64 "/%u is %s on the real fabric, unlike here, where ibsim "
			"gives it the port GUID 0x%016" PRIx64,
			end.node_guid, end.id.number, really ? "protected" : "unprotected",
			end.id.guid);
}

static void check_protection(const struct tg_cast *cast, const char *protect)
{
	for (unsigned int i = 0; i < cast->ports->len; i++) {
		const struct tg_sim_port *port = cast->ports->pdata[i];

		check_end(port, protect);
		check_end(port->peer, protect);
	}
}

int tg_rehearsal_prepare(const char *dump, GPtrArray *arguments)
{
	g_autoptr(GString) line = g_string_new(NULL);
	struct tg_options options;
	struct storm storm = { .traps = DEFAULT_TRAPS };
	struct tg_fabric *fabric;
	struct tg_cast cast;
	int status = read_storm(&storm);

	if (status == TG_EXIT_OK)
		status = write_options(line, &options);
	if (status != TG_EXIT_OK)
		return status;
	fabric = tg_fabric_read(dump);
	if (!fabric)
		return TG_EXIT_FAILURE;
	g_ptr_array_add(arguments, g_strdup(storm.policy ? "TRUE" : "FALSE"));
	g_ptr_array_add(arguments, g_strdup_printf("%" PRIu64, storm.traps));
	g_ptr_array_add(arguments, g_strdup(line->str));
	status = TG_EXIT_FAILURE;
	if (tg_cast_choose(&cast, fabric, given.sm, given.named, storm.ports)) {
		check_protection(&cast, options.protect);
		status = describe(fabric, &cast, arguments);
	}
	g_ptr_array_unref(cast.ports);
	tg_fabric_free(fabric);
	return status;
}
