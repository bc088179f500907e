/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A subnet's hosts, each with its adapters. */
#ifndef TOOLS_PATH_HOSTS_H
#define TOOLS_PATH_HOSTS_H

#include "tools/client/selection.h"

struct tg_path_host {
	char *name;
	GPtrArray *adapters; /* of struct tg_subnet_port, each with a cable */
};

struct tg_hosts {
	GPtrArray *list; /* of struct tg_path_host, by name */
	struct tg_path_host **of; /* by node; NULL for one that is not among them */
	unsigned int adapter_count;
};

/* All of them if `selection` is NULL. It fails if that names a switch, or is ambiguous. */
bool tg_hosts_find(struct tg_hosts *hosts, const struct tg_subnet *subnet,
		   struct tg_selection *selection, GError **error);
void tg_hosts_clear(struct tg_hosts *hosts);

/* In order. They stay those of the hosts. */
GPtrArray *tg_hosts_names(const struct tg_hosts *hosts);

#define TG_EACH_ADAPTER(host, adapter)                                           \
	for (guint adapter##_index = 0; adapter##_index < (host)->adapters->len; \
	     adapter##_index++)                                                  \
		for (const struct tg_subnet_port *(adapter) =                    \
			     (host)->adapters->pdata[adapter##_index];           \
		     (adapter); (adapter) = NULL)

#define TG_EACH_HOST(hosts, host)                                                            \
	for (guint host##_index = 0; host##_index < (hosts)->list->len; host##_index++)      \
		for (const struct tg_path_host *(host) = (hosts)->list->pdata[host##_index]; \
		     (host); (host) = NULL)

/* Whether its link is up, so that it has routes. */
static inline bool tg_adapter_is_active(const struct tg_subnet_port *adapter)
{
	return adapter->lid && adapter->state == TG_PORT_ACTIVE;
}

#endif
