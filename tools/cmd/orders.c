// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard disable, drain, release, accept and mute. */
#include "tools/cmd/commands.h"
#include "tools/order/orders.h"
#include "service/control/request.h"

int tg_cmd_disable(char **argv)
{
	static struct tg_orders orders = { .awaited = TG_PENDING_DISABLE };
	static gboolean force;
	static const GOptionEntry options[] = {
		TG_DRY_RUN_FLAG(&orders.dry_run),
		TG_YES_FLAG(&orders.yes),
		TG_FLAG("force", 'f', &force,
			"Go ahead if it is in doubt whether routing can spare the link"),
		{ 0 },
	};
	static const struct tg_usage usage = {
		.operands = "PORT...",
		.summary = "Take the traffic off links, and disable them until they are released.",
		.options = options,
		.groups = { &tg_order_options, &tg_client_options },
	};
	char **operands = tg_parse_args(&usage, argv);

	orders.request = tg_order_new("disable");
	if (force)
		json_object_set_new(orders.request, "force", json_true());
	return tg_orders_send(&orders, operands);
}

int tg_cmd_drain(char **argv)
{
	static struct tg_orders orders = { .awaited = TG_PENDING_DRAIN };
	static const GOptionEntry options[] = { TG_DRY_RUN_FLAG(&orders.dry_run), { 0 } };
	static const struct tg_usage usage = {
		.operands = "PORT|SWITCH...",
		.summary =
			"Take the routes off a link, or off all of a switch's, until it is released.",
		.options = options,
		.groups = { &tg_order_options, &tg_client_options },
	};
	char **operands = tg_parse_args(&usage, argv);

	orders.request = tg_order_new("drain");
	return tg_orders_send(&orders, operands);
}

int tg_cmd_release(char **argv)
{
	static struct tg_orders orders = { .awaited = TG_PENDING_RELEASE };
	static gboolean forget, force;
	static char *check;
	static const GOptionEntry options[] = {
		TG_VALUE("check", 0, &check,
			 "Let routes return only after this long without an error or a loss",
			 "TIME"),
		TG_FLAG("force", 'f', &force,
			"Let routes return at once, whatever the link is like"),
		TG_FLAG("forget", 0, &forget,
			"If the disabled port has left the subnet, drop its record"),
		TG_FLAG("all", 0, &orders.all, "Every link that is disabled or drained"),
		TG_YES_FLAG(&orders.yes),
		{ 0 },
	};
	static const struct tg_usage usage = {
		.operands = "[PORT|SWITCH...]",
		.summary = "Put a disabled or drained link back in use, and start its run afresh.",
		.options = options,
		.groups = { &tg_order_options, &tg_client_options },
	};
	char **operands = tg_parse_args(&usage, argv);
	tg_time duration;

	if (!*operands == !orders.all)
		tg_usage_error("it takes PORT or SWITCH, or else --all");
	if (check && force)
		tg_usage_error("give --check or --force, not both");
	duration =
		tg_time_option("--check", check, TG_MSEC, TG_CHECK_MOST_DAYS * (24 * TG_HOUR), 0);
	orders.request = tg_order_new("release");
	if (check)
		json_object_set_new(orders.request, "check",
				    json_real((double)duration / (double)TG_SEC));
	if (force)
		json_object_set_new(orders.request, "force", json_true());
	if (forget)
		json_object_set_new(orders.request, "forget", json_true());
	return tg_orders_send(&orders, operands);
}

int tg_cmd_accept(char **argv)
{
	static struct tg_orders orders = { .accepting = true };
	static const GOptionEntry options[] = {
		TG_FLAG("all", 0, &orders.all, "Every cable that is down, miswired or degraded"),
		{ 0 },
	};
	static const struct tg_usage usage = {
		.operands = "[PORT...]",
		.summary =
			"Take a cable's present state as the expected one: gone, moved or slower for good.",
		.options = options,
		.groups = { &tg_order_options, &tg_client_options },
	};
	char **operands = tg_parse_args(&usage, argv);

	if (!*operands == !orders.all)
		tg_usage_error("it takes PORT, or else --all");
	orders.request = tg_order_new("accept");
	return tg_orders_send(&orders, operands);
}

int tg_cmd_mute(char **argv)
{
	static const struct tg_usage usage = {
		.operands = "PORT... DURATION",
		.summary = "Send no Reports about these ports' cables for a time; off ends it.",
		.groups = { &tg_order_options, &tg_client_options },
	};
	char **operands = tg_parse_args(&usage, argv);
	const char *time = g_steal_pointer(&operands[g_strv_length(operands) - 1]);
	tg_time duration = 0;
	json_t *request;

	if (g_ascii_strcasecmp(time, "off") != 0 &&
	    (!tg_parse_duration(time, &duration) || duration > TG_MUTE_MOST_DAYS * (24 * TG_HOUR)))
		tg_usage_error("'%s' is not a duration of up to %dd, such as 30m, or off", time,
			       TG_MUTE_MOST_DAYS);
	request = tg_order_new("mute");
	json_object_set_new(request, "seconds", json_real((double)duration / (double)TG_SEC));
	return tg_orders_send(&(struct tg_orders){ .request = request }, operands);
}
