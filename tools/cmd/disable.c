// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/orders.h"
#include "tools/cmd/commands.h"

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
	return tg_orders_give(&orders, operands);
}
