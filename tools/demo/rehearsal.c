// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The demo with a FILE: the same cables babble or flap on two copies of a site's fabric. */
#include "tools/demo/trial.h"

#define DISABLED_AT 251

struct outcome {
	unsigned int sent; /* traps or flaps */
	const char *state;
	struct tg_text why;
};

static const char *stock_states[TG_MOST_BABBLING];
static GString *comparison;

static bool is_disabled(const struct tg_sim_port *port)
{
	return tg_trial_port_is(port, "Disabled") || tg_trial_port_is(port->peer, "Disabled");
}

static bool sm_is_cut_off(void)
{
	return tg_sim.sm->node->kind != TG_SIM_SWITCH && tg_trial_port_is(tg_sim.sm, "Down");
}

/* True once no trap is left to send. A large fabric's SM is silent while it routes. */
static bool send_rest(const struct tg_sim_port *port, struct outcome *outcome)
{
	tg_child_start(
		TG_CHILD_SEND, port,
		tg_text(TG_SEND_TRAPS, 130, port->number, tg_trial.traps - outcome->sent).str);
	tg_await("the traps", !tg_child_runs(TG_CHILD_SEND) || is_disabled(port));
	tg_child_stop(TG_CHILD_SEND);
	outcome->sent += tg_trial_sent("sent");
	if (outcome->sent == tg_trial.traps || is_disabled(port))
		return true;
	if (!tg_grep_count("send.out", "^{|no SM answers"))
		tg_die("send failed");
	return false;
}

static bool policy_has_acted(const struct tg_sim_port *port)
{
	const enum tg_state state =
		tg_trial.with_plugin ? tg_trial_record(port).end.state : TG_DISABLED;

	return state == TG_HELD || (state == TG_DISABLED && is_disabled(port));
}

/* False if no trap has reached the SM. */
static bool babble(const struct tg_sim_port *port, struct outcome *outcome)
{
	tg_await_optional(sm_is_cut_off() || send_rest(port, outcome));
	if (!strcmp(tg_trial.policy, "TRUE") && outcome->sent >= DISABLED_AT)
		tg_await_optional(policy_has_acted(port));
	return outcome->sent;
}

static void describe(struct tg_record record, struct outcome *outcome)
{
	outcome->state = record.end.port.id.guid ? tg_state_name(record.end.state) : "unheard";
	if (record.end.state == TG_QUIET && record.causes)
		outcome->state = tg_cause_name(g_bit_nth_lsf(record.causes, -1));
	if (record.end.chronic)
		tg_text_add(&outcome->why, ", ", "chronic");
	if (record.end.routed_around && record.end.state != TG_DISABLED)
		tg_text_add(&outcome->why, ", ", "routed around");
	if (*record.reason)
		tg_text_add(&outcome->why, ", ", "%s", record.reason);
}

static void run_cable(const struct tg_sim_port *port, struct outcome *outcome)
{
	bool damped = false;

	for (; outcome->sent < tg_trial.flaps && !is_disabled(port); outcome->sent++)
		damped |= tg_trial_flap(port);
	outcome->state = tg_trial.flaps || babble(port, outcome) ? "left up" : "cut off";
	if (!tg_trial.flaps && !outcome->sent)
		return;
	/* When a damped link turns Active, it is not routed around until the tables are checked. */
	tg_await_optional(!damped || is_disabled(port) || tg_trial_is_damped(port));
	if (tg_trial.with_plugin)
		describe(tg_trial_record(port), outcome);
	if (is_disabled(port))
		outcome->state = "disabled";
}

static struct tg_text cable_name(const struct tg_sim_port *port)
{
	return tg_text("%s/%u <-> %s/%u", tg_sim_label(port->node).str, port->label,
		       tg_sim_label(port->peer->node).str, port->peer->label);
}

static void run_cables(void)
{
	unsigned int disabled = 0;

	for (unsigned int i = 0; i < tg_sim.bad_ports->len; i++) {
		const struct tg_sim_port *port = tg_sim.bad_ports->pdata[i];
		const struct tg_text name = cable_name(port);
		struct outcome outcome = { 0 };

		run_cable(port, &outcome);
		disabled += !strcmp(outcome.state, "disabled");
		tg_print("  %s: %u %s, %s", name.str, outcome.sent,
			 tg_trial.flaps ? "flaps" : "traps", outcome.state);
		if (tg_trial.with_plugin)
			g_string_append_printf(comparison, "%-9s %-9s %s%s%s\n", stock_states[i],
					       outcome.state, name.str,
					       *outcome.why.str ? ": " : "", outcome.why.str);
		stock_states[i] = outcome.state;
	}
	tg_result("Links disabled", disabled);
}

static unsigned int count_reachable(void)
{
	tg_write(stderr, "  (counting the nodes that are left)");
	if (sm_is_cut_off())
		return 1;
	tg_child_run(TG_CHILD_QUERY, tg_sim.sm, "ibnetdiscover --list");
	return tg_grep_count("query.out", "^(Switch|Ca|Router)");
}

static void play(void)
{
	unsigned long log_start, log_end;

	tg_write(stderr, "  (starting the simulator and OpenSM)");
	tg_trial_start();
	tg_write(stderr, "  (the subnet is up)");
	log_start = tg_trial_log_size();
	run_cables();
	log_end = tg_trial_log_size();
	tg_result("Nodes that the SM still reaches", count_reachable());
	tg_result("Heavy sweeps", tg_logged(TG_SWEEP_LINE) - 1);
	tg_child_stop(TG_CHILD_LISTEN);
	tg_result("Reports to the subscriber", tg_grep_count("listen.out", TG_REPORT_LINE));
	tg_result("Bytes added to opensm.log", log_end - log_start);
}

static void introduce(void)
{
	tg_print("A simulated copy of the fabric: %u nodes, with babbling_port_policy %s.",
		 tg_sim.nodes.length, tg_trial.policy);
	tg_print("OpenSM runs on %s, %s.", tg_sim_label(tg_sim.sm->node).str, tg_sim.sm_reason);
	if (tg_trial.flaps)
		tg_print("Cables that flap, one after another: %u, with %u losses of link each.",
			 tg_sim.bad_ports->len, tg_trial.flaps);
	else
		tg_print(
			"Ports that babble, one after another: %u, with up to %u of trap 130 each.",
			tg_sim.bad_ports->len, tg_trial.traps);
}

void tg_demo_rehearse(void)
{
	tg_await_timeout += (tg_sim.nodes.length / 4 + tg_trial.traps / 100) * TG_SEC;
	tg_await_optional_timeout += tg_sim.nodes.length / 50 * TG_SEC;
	tg_find_programs("ibnetdiscover");
	introduce();
	comparison = g_string_new("\n== What became of each cable\nstock     trapguard cable\n");
	tg_trials_run(play);
	fputs(comparison->str, stdout);
	tg_results_print();
}
