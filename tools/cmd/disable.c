// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/order.h"
#include "tools/cmd/commands.h"

int tg_cmd_disable(char **argv)
{
	static const struct tg_usage usage = {
		.operands = "PORT",
		.summary = "Disable a link until it is released.",
		.groups = { &tg_order_options, &tg_client_options },
	};

	return tg_order_send(tg_order_new("disable", *tg_parse_args(&usage, argv)),
			     TG_PENDING_DISABLE);
}
