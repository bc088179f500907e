// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard demo: compares stock OpenSM and the plugin, on a made-up fabric or a site's own. */
#include "tools/cli/name-map.h"
#include "tools/cmd/commands.h"
#include "tools/demo/trial.h"

#define DEFAULT_TRAPS 300
#define MAX_TRAPS 100000
#define MAX_FLAPS 100

static struct {
	char *topology, *sm, *ports, *traps, *flaps, *policy;
	char **named, **options;
} given;

static const GOptionEntry options[] = {
	TG_FLAG("keep", 'k', &tg_trial.keep, "Keep the folder with the logs"),
	TG_VALUE("topology", 0, &given.topology, "The same as FILE", "FILE"),
	{ 0 },
};

static const GOptionEntry rehearsal_options[] = {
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

static const char *read_policy(void)
{
	if (!given.policy || g_ascii_strcasecmp(g_strstrip(given.policy), "TRUE") == 0)
		return "TRUE";
	if (g_ascii_strcasecmp(given.policy, "FALSE") != 0)
		tg_bad_value("--policy", given.policy, "TRUE or FALSE");
	return "FALSE";
}

static void rehearse(const char *dump)
{
	unsigned int ports;
	g_autoptr(GError) error = NULL;
	struct tg_options parsed;

	tg_trial.flaps = tg_count_option("--flaps", given.flaps, 1, MAX_FLAPS, 0);
	ports = tg_count_option("--ports", given.ports, 1, TG_MOST_BABBLING,
				given.flaps && !given.named);
	tg_trial.traps = tg_count_option("--traps", given.traps, 1, MAX_TRAPS, DEFAULT_TRAPS);
	if (given.named && g_strv_length(given.named) > TG_MOST_BABBLING)
		tg_usage_error("at most %d ports may babble", TG_MOST_BABBLING);
	if (given.flaps && given.traps)
		tg_usage_error("give --traps or --flaps, not both");
	tg_trial.policy = read_policy();
	tg_trial.options = tg_demo_options_line(given.options, &parsed);
	if (!tg_map_load(&error))
		tg_die("%s", error->message);
	tg_sim_read_dump(dump);
	tg_sim_choose_roles(given.sm, given.named, ports);
	tg_demo_check_protect(parsed.protect);
	tg_demo_rehearse();
}

int tg_cmd_demo(char **argv)
{
	static const struct tg_option_group group = { "A rehearsal:", rehearsal_options };
	static const struct tg_usage usage = {
		.operands = "[FILE]",
		.summary = "Show OpenSM without and with the plugin, on a simulated fabric.\n"
			   "With FILE, the output of ibnetdiscover, rehearse a storm on a copy of\n"
			   "that fabric. No real adapter is touched.",
		.options = options,
		.groups = { &group },
	};
	const char *dump = *tg_parse_args(&usage, argv);

	if (dump && given.topology)
		tg_usage_error("unexpected argument '%s'", dump);
	setlinebuf(stdout);
	if (dump || given.topology)
		rehearse(dump ?: given.topology);
	else if (given.sm || given.named || given.ports || given.traps || given.flaps ||
		 given.policy || given.options)
		tg_usage_error("a rehearsal needs a FILE: the output of ibnetdiscover");
	else
		tg_demo_fat_tree();
	return EXIT_SUCCESS;
}
