// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/order/order.h"

#include <inttypes.h>

#include "tools/cli/name-map.h"
#include "tools/print/words.h"
#include "tools/path/users.h"

#define LINE "%-9s%s"

static bool take_preview(void *data, const json_t *item, char why[TG_WHY_SIZE])
{
	struct tg_preview *preview = data;

	memset(preview, 0, sizeof(*preview));
	if (!tg_fields_read(item, tg_preview_fields, preview, why))
		return false;
	for (unsigned int i = 0; i < TG_MOST_LISTED; i++) {
		tg_map_rename(&preview->switches[i].port);
		tg_map_rename(&preview->hosts[i]);
	}
	return true;
}

static void print_routes(const struct tg_preview *preview)
{
	const struct tg_impact *impact = &preview->impact;
	struct tg_text routes =
		tg_text("%" PRIu64 " of %" PRIu64 " would move",
			impact->routes - MIN(impact->routes, impact->routes_left), impact->routes);

	if (preview->obstacle)
		tg_text_add(&routes, "; ", "%s", tg_obstacle_text(preview->obstacle));
	tg_print(LINE, "Routes", routes.str);
	tg_print(LINE, "Tables",
		 tg_text("%u entries would change, in %u blocks of %u switches", impact->entries,
			 impact->blocks, impact->switches)
			 .str);
}

static void print_rest(uint32_t count)
{
	if (count > TG_MOST_LISTED)
		tg_print(LINE, "", tg_text("and %u more", count - TG_MOST_LISTED).str);
}

static void print_users(const struct tg_users *users)
{
	g_auto(GStrv) lines = tg_users_lines(users);

	for (char **line = lines; *line; line++)
		tg_print(LINE, line == lines ? "Used by" : "", *line);
}

/* `users` is NULL if they are not known. */
static void print_text(const struct tg_preview *preview, const struct tg_users *users)
{
	tg_print(LINE, "Links", tg_text("%u", preview->links).str);
	print_routes(preview);
	if (users)
		print_users(users);
	for (uint32_t i = 0; i < MIN(preview->switch_count, TG_MOST_LISTED); i++) {
		const struct tg_uplinks_left *row = &preview->switches[i];

		tg_print(LINE, i ? "" : "Uplinks",
			 tg_text("%s would keep %u of %u", tg_node_text(&row->port).str,
				 row->uplinks.kept, row->uplinks.total)
				 .str);
	}
	print_rest(preview->switch_count);
	if (!preview->host_count)
		tg_print(LINE, "Cut off", "no host");
	for (uint32_t i = 0; i < MIN(preview->host_count, TG_MOST_LISTED); i++)
		tg_print(LINE, i ? "" : "Cut off", tg_port_label(&preview->hosts[i]).str);
	print_rest(preview->host_count);
	if (*preview->warning)
		tg_print(LINE, "Warning", preview->warning);
}

bool tg_preview_send(json_t *request, GError **error)
{
	struct tg_preview preview = { .refusal = "the reply holds no preview" };
	json_auto_t *last = NULL;
	struct tg_users users = { 0 };
	bool known;

	json_object_set(request, "order", json_object_get(request, "command"));
	json_object_set_new(request, "command", json_string("preview"));
	last = tg_call(request, take_preview, &preview, error);
	if (!last)
		return false;
	known = preview.subject.guid && tg_users_find(&users, preview.subject);
	if (tg_json_wanted)
		tg_print_json(tg_fields_write(
			json_pack("{s:o}", "used_by", known ? tg_users_json(&users) : json_null()),
			tg_preview_fields, &preview));
	else
		print_text(&preview, known ? &users : NULL);
	tg_users_clear(&users);
	fflush(stdout);
	return !*preview.refusal || tg_set_error(error, "it would be refused: %s", preview.refusal);
}
