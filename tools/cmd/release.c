// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/orders.h"
#include "tools/cmd/commands.h"

int tg_cmd_release(char **argv)
{
	static struct tg_orders orders = { .awaited = TG_PENDING_RELEASE };
	static gboolean forget;
	static const GOptionEntry options[] = {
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

	if (!*operands == !orders.all)
		tg_usage_error("it takes PORT or SWITCH, or else --all");
	orders.request = tg_order_new("release");
	if (forget)
		json_object_set_new(orders.request, "forget", json_true());
	return tg_orders_give(&orders, operands);
}
