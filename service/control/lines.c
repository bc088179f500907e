// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/control/lines.h"

#define MOST_CANDIDATES 16

void tg_reply_put(struct tg_reply *reply, json_t *item)
{
	tg_json_append_line(reply->text, json_pack("{s:o}", "item", item));
}

void tg_reply_end(struct tg_reply *reply, json_t *line)
{
	tg_json_append_line(reply->text, line);
	reply->ended = true;
}

void tg_reply_succeed(struct tg_reply *reply)
{
	tg_reply_end(reply, json_pack("{s:b, s:s}", "ok", true, "message", ""));
}

void tg_reply_refuse(struct tg_reply *reply, const char *why)
{
	tg_reply_end(reply, json_pack("{s:o}", "error", tg_json_text(why)));
}

static json_t *refusal_of(const struct tg_port_spec *spec, size_t matches,
			  const struct tg_record *rows, size_t count)
{
	g_autoptr(GString) why = g_string_new(NULL);
	json_t *candidates = json_array();

	if (matches)
		g_string_printf(why, "%zu ports match '%s", matches, spec->name);
	else
		g_string_printf(why, "no port matches '%s", spec->name);
	g_string_append_printf(why, "%s'", tg_port_spec_ending(spec).str);
	if (!matches && count && *spec->cage) {
		g_string_append_printf(why, ": %s", tg_port_spec_label_mistake(&rows->end.port));
		count = 0;
	}
	for (size_t i = 0; i < MIN(count, MOST_CANDIDATES); i++)
		json_array_append_new(candidates, tg_record_json(&rows[i]));
	return json_pack("{s:o, s:o, s:I}", "error", tg_json_text(why->str), "candidates",
			 candidates, "matches", (json_int_t)matches);
}

json_t *tg_resolve(const struct tg_backend *backend, const struct tg_port_spec *spec,
		   struct tg_record *row)
{
	const struct tg_port_spec node = tg_port_spec_node(spec);
	struct tg_record rows[MOST_CANDIDATES];
	const size_t matches = backend->find(backend->context, spec, rows, MOST_CANDIDATES);
	size_t count = matches;

	if (matches == 1) {
		*row = rows[0];
		return NULL;
	}
	/* The node may be right, and only the number wrong. */
	if (!matches && spec->port != TG_ANY_PORT)
		count = backend->find(backend->context, &node, rows, MOST_CANDIDATES);
	return refusal_of(spec, matches, rows, count);
}

bool tg_reply_resolve(struct tg_reply *reply, struct tg_record *row)
{
	json_t *refusal = tg_resolve(reply->backend, &reply->request.port, row);

	if (refusal)
		tg_reply_end(reply, refusal);
	return !refusal;
}
