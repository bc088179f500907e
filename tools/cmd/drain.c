// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/orders.h"
#include "tools/cmd/commands.h"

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
	return tg_orders_give(&orders, operands);
}
