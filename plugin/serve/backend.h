/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The plugin as the operator's services see it. */
#ifndef PLUGIN_SERVE_BACKEND_H
#define PLUGIN_SERVE_BACKEND_H

#include "plugin/act/reports.h"
#include "plugin/sense/discovery.h"
#include "plugin/serve/copies.h"
#include "plugin/steer/routing.h"
#include "service/backend.h"

struct tg_served {
	struct tg_log *log;
	struct tg_core *core;
	struct tg_discovery *discovery;
	struct tg_reports *reports;
	struct tg_routing *routing;
	struct tg_copies *copies;
	tg_time started; /* since 1970 */
	struct tg_warnings warnings; /* tg_backend_of() sets it up */
};

/* `served` must outlast the backend. */
struct tg_backend tg_backend_of(struct tg_served *served);

#endif
