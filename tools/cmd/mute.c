// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/value.h"
#include "service/control/request.h"
#include "tools/client/client.h"
#include "tools/cli/command.h"
#include "tools/cmd/order.h"

int tg_cmd_mute(int argc, char **argv)
{
	tg_time duration = 0;
	json_t *request;

	tg_order_parse("PORT DURATION", 2, "Send no Reports about a port for a time; off ends it.",
		       argc, &argv);
	if (g_ascii_strcasecmp(argv[2], "off") != 0 &&
	    (!tg_parse_duration(argv[2], &duration) ||
	     duration > TG_MUTE_MOST_DAYS * (24 * TG_HOUR)))
		return tg_usage_error("'%s' is not a duration of up to %dd, such as 30m, or off",
				      argv[2], TG_MUTE_MOST_DAYS);
	request = tg_client_request("mute", argv[1]);
	json_object_set_new(request, "seconds", json_real((double)duration / (double)TG_SEC));
	return tg_order_give(request, TG_AWAIT_NOTHING);
}
