// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/names.h"

#include <glib.h>

#define REFRESH_SHARE 20 /* a refresh lasts that many times as long as it took */

const struct tg_directory *tg_names_lock(struct tg_core *core)
{
	pthread_mutex_lock(&core->names.lock);
	return &core->names.directory;
}

void tg_names_unlock(struct tg_core *core)
{
	pthread_mutex_unlock(&core->names.lock);
}

void tg_names_update(struct tg_core *core, const struct tg_topology *topology)
{
	tg_names_lock(core);
	tg_directory_update(&core->names.directory, topology);
	tg_names_unlock(core);
}

void tg_names_refresh(struct tg_core *core)
{
	struct tg_topology *topology;
	tg_time start;

	if (TG_SM(core, now) < core->names.stale_at)
		return;
	TG_SM(core, lock, false);
	start = TG_SM(core, now);
	topology = TG_SM(core, topology, TG_WITH_NAMES);
	TG_SM(core, unlock);
	if (topology)
		tg_names_update(core, topology);
	tg_topology_free(topology);
	core->names.stale_at =
		start + tg_earlier(REFRESH_SHARE * tg_since(TG_SM(core, now), start), TG_SEC);
}

void tg_names_complete(struct tg_core *core, struct tg_port *port)
{
	tg_directory_complete(tg_names_lock(core), port);
	tg_names_unlock(core);
}

bool tg_names_match(const struct tg_node *node, const struct tg_port_spec *spec,
		    void (*found)(void *context, const struct tg_port *port), void *context)
{
	struct tg_port port;
	bool any = false;

	if (!tg_port_spec_may_match(spec, node->port.name) ||
	    !tg_port_spec_is_on(spec, &node->port))
		return false;
	port = node->port;
	for (int number = port.id.number; number <= node->last_port; number++) {
		port.id.number = number;
		if (!tg_port_spec_match(spec, &port))
			continue;
		any = true;
		if (found)
			found(context, &port);
	}
	return any;
}

static bool exists(void *context, const struct tg_port_spec *spec)
{
	const struct tg_directory *directory = context;

	for (uint32_t slot = 0; slot < directory->count; slot++)
		if (tg_names_match(&directory->entries[slot].node, spec, NULL, NULL))
			return true;
	return false;
}

static void announce(struct tg_core *core, const char *unmatched, const char *before)
{
	g_auto(GStrv) entries = tg_port_list_split(unmatched), told = tg_port_list_split(before);

	for (char **entry = entries; *entry; entry++)
		if (!g_strv_contains((const char *const *)told, *entry))
			tg_core_say(core, TG_EVENT_OPTION, TG_UNMATCHED_FORMAT, *entry);
}

/* The options are read under the lock, so that a reload cannot come between them and the result. */
void tg_names_review_protect(struct tg_core *core, bool master, bool anew)
{
	char unmatched[TG_LIST_SIZE] = "", before[TG_LIST_SIZE] = "";
	struct tg_names *names = &core->names;
	struct tg_options options;

	tg_names_lock(core);
	if (anew || names->reviewed != names->directory.changes) {
		tg_core_options(core, &options);
		if (master)
			tg_port_list_check(options.protect, unmatched, exists, &names->directory);
		memcpy(before, names->unmatched, TG_LIST_SIZE);
		memcpy(names->unmatched, unmatched, TG_LIST_SIZE);
		names->reviewed = names->directory.changes;
	}
	tg_names_unlock(core);
	announce(core, unmatched, before);
}

void tg_names_read_unmatched(struct tg_core *core, char unmatched[TG_LIST_SIZE])
{
	TG_LOCK_SCOPE(&core->names.lock);

	memcpy(unmatched, core->names.unmatched, TG_LIST_SIZE);
}

void tg_names_remember(struct tg_core *core, const GArray *nodes)
{
	TG_LOCK_SCOPE(&core->names.lock);
	for (guint i = 0; i < nodes->len; i++)
		tg_directory_remember(&core->names.directory,
				      &g_array_index(nodes, struct tg_node, i));
}
