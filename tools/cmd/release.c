// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/order.h"
#include "tools/cmd/commands.h"

int tg_cmd_release(char **argv)
{
	static gboolean forget;
	static const GOptionEntry options[] = {
		TG_FLAG("forget", 0, &forget,
			"If the disabled port has left the subnet, drop its record"),
		{ 0 },
	};
	static const struct tg_usage usage = {
		.operands = "PORT|SWITCH",
		.summary = "Put a disabled or drained link back in use, and start its run afresh.",
		.options = options,
		.groups = { &tg_order_options, &tg_client_options },
	};
	json_t *request = tg_order_new("release", *tg_parse_args(&usage, argv));

	if (forget)
		json_object_set_new(request, "forget", json_true());
	return tg_order_send(request, TG_PENDING_RELEASE);
}
