/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What an opensm.conf would put in force, and its mistakes. */
#ifndef TOOLS_DOCTOR_CONFIG_H
#define TOOLS_DOCTOR_CONFIG_H

#include "config/conf-file.h"
#include "config/options.h"

#define TG_UNLESS_ADDED "unless another plugin adds that engine: "

struct tg_mistake {
	unsigned int line; /* 0 if it is about the whole file */
	char message[];
};

struct tg_config {
	struct tg_conf conf;
	struct tg_options options;
	bool loaded; /* OpenSM would load the plugin */
	unsigned int other_plugins;
	GPtrArray *mistakes;
	GPtrArray *warnings; /* mistakes, unless another plugin makes them right */
};

bool tg_config_check(struct tg_config *config, const char *path, GError **error);

#endif
