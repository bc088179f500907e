/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* One run of OpenSM, without or with the plugin, on a strict simulator of its own. */
#ifndef TOOLS_DEMO_TRIAL_H
#define TOOLS_DEMO_TRIAL_H

#include "tools/demo/children.h"

/* The trial's folder is the working folder, and a socket's full path might be too long. */
#define TG_TRIAL_FOLDER "/proc/self/cwd/"
#define TG_TRIAL_SOCKET TG_TRIAL_FOLDER "trapguard.sock"
#define TG_TRIAL_OPTIONS "event_plugin_options trapguard.socket=" TG_TRIAL_SOCKET
#define TG_SEND_TRAPS TG_TRAPGUARD "send --trap %u --port-number %u --count %u --rate 1000 --json"
/* These match a heavy sweep in opensm.log, and a Report in listen.out. */
#define TG_SWEEP_LINE "SUBNET UP"
#define TG_REPORT_LINE "^[^ ]+ +trap [0-9]+ "

extern struct tg_trial {
	unsigned int traps, flaps; /* of each bad port, in a rehearsal */
	const char *policy; /* babbling_port_policy */
	const char *options; /* the plugin's line in opensm.conf */
	gboolean keep, with_plugin;
} tg_trial;

/* Calls `play` in a new folder for stock OpenSM, and then for the plugin, which stays running. */
void tg_trials_run(void (*play)(void));

/* Starts the simulator, OpenSM and a subscriber. */
void tg_trial_start(void);

/* `state` is a PortState or a physical state, such as "Active" or "Disabled". */
bool tg_trial_port_is(const struct tg_sim_port *port, const char *state);

#define tg_logged(pattern) tg_grep_count("opensm.log", pattern)
unsigned long tg_trial_log_size(void);

/* A number from the JSON that `trapguard send` has printed, or 0. */
unsigned int tg_trial_sent(const char *key);

/* The plugin's record of the port, or of its peer if the link has flapped; or zeros. */
struct tg_record tg_trial_record(const struct tg_sim_port *port);
bool tg_trial_is_damped(const struct tg_sim_port *port);

/* Pulls the cable and plugs it in again. True if the link was damped. */
bool tg_trial_flap(const struct tg_sim_port *port);

/* Fills a cell of the table that compares the trials. Both give their rows in the same order. */
void tg_result_text(const char *label, const char *value);
#define tg_result(label, number) tg_result_text(label, tg_text("%lu", (unsigned long)(number)).str)
void tg_results_print(void);

/* Returns a site's --options as a line for opensm.conf, without those that write elsewhere. */
char *tg_demo_options_line(char **words, struct tg_options *parsed);
void tg_demo_check_protect(const char *protect);

/* The two scenarios: a made-up fat tree, and a site's fabric. */
void tg_demo_fat_tree(void);
void tg_demo_rehearse(void);

#endif
