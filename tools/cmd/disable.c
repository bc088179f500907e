// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/client.h"
#include "tools/cli/command.h"
#include "tools/cmd/order.h"

int tg_cmd_disable(int argc, char **argv)
{
	tg_order_parse("PORT", 1, "Disable a link until it is released.", argc, &argv);
	return tg_order_give(tg_client_request("disable", argv[1]), TG_AWAIT_DISABLED);
}
