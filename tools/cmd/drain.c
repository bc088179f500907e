// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/order.h"
#include "tools/client/preview.h"
#include "tools/cmd/commands.h"

int tg_cmd_drain(char **argv)
{
	static gboolean dry_run;
	static const GOptionEntry options[] = { TG_DRY_RUN_FLAG(&dry_run), { 0 } };
	static const struct tg_usage usage = {
		.operands = "PORT|SWITCH",
		.summary =
			"Take the routes off a link, or off all of a switch's, until it is released.",
		.options = options,
		.groups = { &tg_order_options, &tg_client_options },
	};
	json_t *request = tg_order_new("drain", *tg_parse_args(&usage, argv));

	return dry_run ? tg_preview_send(request) : tg_order_send(request, TG_PENDING_DRAIN);
}
