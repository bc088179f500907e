// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/client.h"
#include "tools/cli/command.h"
#include "tools/cmd/order.h"

int tg_cmd_release(int argc, char **argv)
{
	tg_order_parse("PORT", 1, "Enable a disabled link, and start its run afresh.", argc, &argv);
	return tg_order_give(tg_client_request("release", argv[1]), TG_AWAIT_ENABLED);
}
