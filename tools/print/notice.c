// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/notice.h"

#include <inttypes.h>

struct tg_text tg_trap_list(const char *conjunction)
{
	struct tg_text list = { "" };

	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		tg_text_add(&list,
			    signal + 1 < TG_SIGNALS ? ", " : tg_text(" %s ", conjunction).str, "%u",
			    tg_signals[signal].trap);
	return list;
}

/* A backslash before each quote and backslash shows where the name ends. */
static struct tg_text quoted(const char *name)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (; *name; name++)
		g_string_append_printf(text, "%s%c", *name == '"' || *name == '\\' ? "\\" : "",
				       *name);
	return tg_text("\"%s\" ", text->str);
}

struct tg_text tg_notice_text(const struct tg_notice *notice, bool named, const char *name)
{
	return tg_text("trap %u (%s) from %s0x%016" PRIx64 " lid %u port %u", notice->trap,
		       tg_trap_name(notice->trap),
		       name  ? quoted(name).str :
		       named ? "- " :
			       "",
		       notice->issuer_gid.guid, notice->lid, notice->port);
}

json_t *tg_notice_json(json_t *object, const struct tg_notice *notice)
{
	json_auto_t *keys =
		json_pack("{s:i, s:s, s:i, s:i, s:o}", "trap", notice->trap, "description",
			  tg_trap_name(notice->trap), "lid", notice->lid, "port", notice->port,
			  "guid", tg_json_guid(notice->issuer_gid.guid));

	json_object_update(object, keys);
	return object;
}
