// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/demo/rehearsal.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "config/conf-file.h"
#include "config/options.h"
#include "config/words.h"
#include "tools/cli/name-map.h"
#include "tools/demo/dump.h"
#include "tools/demo/roles.h"

#define DEFAULT_TRAPS 300
#define MAX_TRAPS 100000
#define MAX_FLAPS 100
#define CONF_KEY "event_plugin_options"
/* OpenSM's working folder is the trial's own. */
#define HERE "/proc/self/cwd/"

static struct {
	char *sm, *ports, *traps, *flaps, *policy;
	char **named, **options;
} given;

static const GOptionEntry options[] = {
	TG_VALUE("sm", 0, &given.sm, "Where OpenSM runs (where the dump was initiated)", "NODE"),
	TG_VALUES("port", 0, &given.named, "A port that babbles; may be repeated", "NODE/PORT"),
	TG_VALUE("ports", 0, &given.ports, "How many ports babble in all", "N"),
	TG_VALUE("traps", 0, &given.traps, "Traps from each port (300)", "N"),
	TG_VALUE("flaps", 0, &given.flaps, "Each loses its link N times, and sends no trap", "N"),
	TG_VALUE("policy", 0, &given.policy, "babbling_port_policy (TRUE)", "TRUE|FALSE"),
	TG_VALUES("options", 0, &given.options, "The plugin's options, as in opensm.conf", "WORDS"),
	TG_MAP_OPTION,
	{ 0 },
};

const struct tg_option_group tg_rehearsal_options = { "A rehearsal:", options };

bool tg_rehearsal_options_given(void)
{
	return given.sm || given.named || given.ports || given.traps || given.flaps ||
	       given.policy || given.options;
}

static const char *read_policy(void)
{
	if (!given.policy || g_ascii_strcasecmp(g_strstrip(given.policy), "TRUE") == 0)
		return "TRUE";
	if (g_ascii_strcasecmp(given.policy, "FALSE") != 0)
		tg_bad_value("--policy", given.policy, "TRUE or FALSE");
	return "FALSE";
}

static void complain(void *context G_GNUC_UNUSED, const char *message)
{
	tg_note("--options: %s", message);
}

/* By type and not by name, so that a new path option cannot reach a site's files either. */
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
static char *options_line(struct tg_options *parsed)
{
	GString *line = g_string_new(CONF_KEY " trapguard.socket=" HERE "trapguard.sock");
	g_autofree char *typed = given.options ? g_strjoinv(" ", given.options) : g_strdup("");

	g_strdelimit(typed, "\r\n", ' ');
	if (strchr(typed, '#'))
		tg_usage_error("--options: OpenSM would end the line at the #");
	if (tg_options_parse(parsed, typed, complain, NULL))
		tg_exit_with_usage();
	if (*parsed->journal)
		g_string_append(line, " trapguard.journal=" HERE "journal.jsonl");
	if (*parsed->metrics_file)
		g_string_append(line, " trapguard.metrics_file=" HERE "metrics.prom");
	keep_harmless(line, typed);
	if (line->len > TG_CONF_MAX_LINE)
		tg_usage_error("--options: the line would have %zu bytes; the limit is %d",
			       line->len, TG_CONF_MAX_LINE);
	return g_string_free(line, FALSE);
}

/* A file in memory, which the script inherits and nobody has to remove. */
static char *write_topology(const struct tg_fabric *fabric)
{
	const int fd = memfd_create("fabric.topo", 0);
	FILE *file = fd < 0 ? NULL : fdopen(dup(fd), "w");

	if (file)
		tg_fabric_write(fabric, file);
	if (!file || ferror(file) || fclose(file))
		tg_die("cannot copy the fabric: %s", g_strerror(errno));
	return g_strdup_printf("/proc/self/fd/%d", fd);
}

static char *port_argument(const struct tg_fabric *fabric, const struct tg_sim_port *port)
{
	const struct tg_sim_port *peer = port->peer;

	return g_strdup_printf("n%u %u n%u %u 0x%016" PRIx64 " %s/%u <-> %s/%u", port->node->index,
			       port->number, peer->node->index, peer->number, tg_sim_guid(port),
			       tg_sim_label(fabric, port->node).str, port->label,
			       tg_sim_label(fabric, peer->node).str, peer->label);
}

/* ibsim makes up the GUIDs of a host's ports, which may bring one into the list, or out of it. */
static void check_protection_of(const struct tg_sim_port *port, const char *protect)
{
	struct tg_port end = tg_sim_end(port);
	const bool really = tg_port_list_has(protect, &end);

	end.id = (struct tg_port_id){ tg_sim_guid(port), port->number };
	if (tg_port_list_has(protect, &end) != really)
		tg_note("0x%016" PRIx64 "/%u is %s on the real fabric, unlike here, where ibsim "
			"has it as port %u, with the port GUID 0x%016" PRIx64,
			end.node_guid, port->label, really ? "protected" : "unprotected",
			port->number, end.id.guid);
}

static bool exists(void *data, const struct tg_port_spec *spec)
{
	const struct tg_fabric *fabric = data;

	for (unsigned int i = 0; i < fabric->nodes->len; i++) {
		const struct tg_sim_node *node = fabric->nodes->pdata[i];

		for (unsigned int number = node->kind != TG_SIM_SWITCH; number <= node->last_port;
		     number++) {
			const struct tg_port end = tg_sim_end(&node->ports[number]);

			if (tg_port_spec_match(spec, &end))
				return true;
		}
	}
	return false;
}

static void check_protect(struct tg_fabric *fabric, const char *protect)
{
	char unmatched[TG_LIST_SIZE];
	g_auto(GStrv) entries = NULL;

	tg_port_list_check(protect, unmatched, exists, fabric);
	entries = tg_port_list_split(unmatched);
	for (char **entry = entries; *entry; entry++)
		tg_print("Warning: " TG_UNMATCHED_FORMAT, *entry);
	fflush(stdout);
}

static void add_fabric(GPtrArray *arguments, const struct tg_fabric *fabric,
		       const struct tg_roles *roles, const char *protect)
{
	g_ptr_array_add(arguments, write_topology(fabric));
	g_ptr_array_add(arguments, g_strdup(tg_fabric_sizes(fabric).str));
	g_ptr_array_add(arguments,
			g_strdup_printf("%u n%u n%u %d %s, %s", fabric->nodes->len,
					roles->listener->index, roles->sm->index,
					roles->sm->kind != TG_SIM_SWITCH,
					tg_sim_label(fabric, roles->sm).str, roles->sm_reason));
	for (unsigned int i = 0; i < roles->ports->len; i++) {
		const struct tg_sim_port *port = roles->ports->pdata[i];

		check_protection_of(port, protect);
		check_protection_of(port->peer, protect);
		g_ptr_array_add(arguments, port_argument(fabric, port));
	}
}

void tg_rehearsal_prepare(const char *dump, GPtrArray *arguments)
{
	const uint64_t flaps = tg_count_option("--flaps", given.flaps, 1, MAX_FLAPS, 0);
	const uint64_t ports =
		tg_count_option("--ports", given.ports, 1, TG_MOST_BABBLING, flaps && !given.named);
	const uint64_t traps = tg_count_option("--traps", given.traps, 1, MAX_TRAPS, DEFAULT_TRAPS);
	static struct tg_fabric fabric;
	static struct tg_roles roles;
	g_autoptr(GError) error = NULL;
	struct tg_options parsed;

	if (given.named && g_strv_length(given.named) > TG_MOST_BABBLING)
		tg_usage_error("at most %d ports may babble", TG_MOST_BABBLING);
	if (given.flaps && given.traps)
		tg_usage_error("give --traps or --flaps, not both");
	g_ptr_array_add(arguments, g_strdup(read_policy()));
	g_ptr_array_add(arguments, g_strdup_printf("%" PRIu64 " %" PRIu64, traps, flaps));
	g_ptr_array_add(arguments, options_line(&parsed));
	if (!tg_map_load(&error))
		tg_die("%s", error->message);
	tg_dump_read(&fabric, dump);
	tg_roles_choose(&roles, &fabric, given.sm, given.named, ports);
	check_protect(&fabric, parsed.protect);
	add_fabric(arguments, &fabric, &roles, parsed.protect);
}
