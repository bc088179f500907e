// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/control/request.h"
#include "tools/client/orders.h"
#include "tools/cmd/commands.h"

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
	return tg_orders_give(&(struct tg_orders){ .request = request }, operands);
}
