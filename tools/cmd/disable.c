// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/order.h"
#include "tools/client/preview.h"
#include "tools/cmd/commands.h"

int tg_cmd_disable(char **argv)
{
	static gboolean dry_run, force;
	static const GOptionEntry options[] = {
		TG_DRY_RUN_FLAG(&dry_run),
		TG_FLAG("force", 'f', &force,
			"Go ahead if it is in doubt whether routing can spare the link"),
		{ 0 },
	};
	static const struct tg_usage usage = {
		.operands = "PORT",
		.summary = "Take the traffic off a link, and disable it until it is released.",
		.options = options,
		.groups = { &tg_order_options, &tg_client_options },
	};
	json_t *request = tg_order_new("disable", *tg_parse_args(&usage, argv));

	if (force)
		json_object_set_new(request, "force", json_true());
	return dry_run ? tg_preview_send(request) : tg_order_send(request, TG_PENDING_DISABLE);
}
