// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The checks of settings with which the plugin runs, and does less than was meant. */
#include "config/engine-list.h"
#include "tools/doctor/findings.h"

/* 4.096 us << 21 is over 8 s, and a run of traps ends after 5. */
#define SLOWEST_SUBNET_TIMEOUT 20

#define WARN(doctor, advice, ...) tg_finding(doctor, TG_FOUND_WARNING, advice, __VA_ARGS__)

static void check_protect(struct tg_doctor *doctor)
{
	g_auto(GStrv) entries = tg_port_list_split(doctor->status->unmatched);

	doctor->check = "protect";
	for (char **entry = entries; *entry; entry++)
		WARN(doctor,
		     "correct it, and run 'trapguard reload'; the plugin knows the names of a map only "
		     "if node_name_map_name in opensm.conf names it",
		     TG_UNMATCHED_FORMAT, *entry);
}

static void check_policy(struct tg_doctor *doctor)
{
	const struct tg_status *status = doctor->status;
	const struct tg_options *options = &status->options;
	bool disables = false;

	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		disables |= options->actions[cause] == TG_DISABLE;
	if (status->subnet_timeout > SLOWEST_SUBNET_TIMEOUT)
		WARN(doctor, "set subnet_timeout in opensm.conf to its default, 18",
		     "with subnet_timeout %u a port's traps are over 5 s apart, so none becomes noisy",
		     status->subnet_timeout);
	if (!status->sweep_on_trap)
		WARN(doctor, "set sweep_on_trap TRUE in opensm.conf",
		     "with sweep_on_trap FALSE, routes leave a bad link only when OpenSM next routes");
	if (disables && !status->babbling_port_policy)
		WARN(doctor, "set babbling_port_policy TRUE in opensm.conf",
		     "an on_ option is set to disable, but with babbling_port_policy FALSE no link is disabled");
	if (status->babbling_port_policy && !options->max_disables)
		WARN(doctor, "raise trapguard.max_disables",
		     "with max_disables=0 the policy disables no link");
	if (options->min_uplinks == 100)
		WARN(doctor, "lower trapguard.min_uplinks",
		     "with min_uplinks=100%% the policy takes no uplink out of routing");
}

static void check_engine(struct tg_doctor *doctor)
{
	const char *engine = doctor->status->routing.engine;

	if (g_str_equal(engine, "lash") || g_str_equal(engine, "torus-2QoS"))
		WARN(doctor, "see Routing in trapguard-plugin(7)",
		     "under %s routes cannot leave a bad link that is still up", engine);
}

/* What is said of opensm.conf is not said again, and an engine that routes does exist. */
static void warn_of_list(void *context, const char *unknown, const char *message)
{
	struct tg_doctor *doctor = context;
	const struct tg_status *status = doctor->status;
	const bool in_file = !g_strcmp0(status->routing_engine, doctor->config.conf.routing_engine);
	const bool in_doubt = unknown && doctor->config.other_plugins;

	if ((!in_file || in_doubt) && (!unknown || !g_str_equal(unknown, status->routing.engine)))
		WARN(doctor,
		     "correct routing_engine in opensm.conf, or OpenSM's -R, and restart OpenSM",
		     "%s%s", in_doubt ? TG_UNLESS_ADDED : "", message);
}

static void check_routing(struct tg_doctor *doctor)
{
	const struct tg_status *status = doctor->status;
	g_autofree char *first = tg_engine_list_first(status->routing_engine);
	const char *engine = status->routing.engine;

	doctor->check = "routing";
	tg_engine_list_check(status->routing_engine, warn_of_list, doctor);
	if (status->sm_state != TG_SM_MASTER || !*status->routing_engine ||
	    g_str_equal(engine, first))
		return;
	WARN(doctor, "see in OpenSM's log why that engine is missing, or has refused this fabric",
	     "%s routes the fabric, in place of %s", *engine ? engine : "no engine", first);
}

/* The check keeps its name, which scripts go by. */
static void check_counters(struct tg_doctor *doctor)
{
	doctor->check = "perfmgr";
	if (doctor->status->options.poll_interval || doctor->status->perfmgr)
		tg_finding(doctor, TG_FOUND_OK, NULL, "error counters are watched");
	else
		WARN(doctor, "remove trapguard.poll_interval=0, and run 'trapguard reload'",
		     "with poll_interval=0 and no perfmgr, symbol errors, receive errors and link recoveries are not watched");
}

void tg_doctor_check_settings(struct tg_doctor *doctor)
{
	check_protect(doctor);
	doctor->check = "settings";
	check_policy(doctor);
	check_engine(doctor);
	check_routing(doctor);
	check_counters(doctor);
}
