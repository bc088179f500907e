/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* OpenSM's routing_engine: names with commas or blanks between them. A list may be NULL. */
#ifndef CONFIG_ENGINE_LIST_H
#define CONFIG_ENGINE_LIST_H

/* Gets a printable line. `unknown` is the name if it is only that OpenSM has no such engine. */
typedef void tg_engine_list_complain_fn(void *context, const char *unknown, const char *message);

void tg_engine_list_check(const char *list, tg_engine_list_complain_fn *complain, void *context);

/* The engine that the list asks for first, whether or not OpenSM has it. g_free() it. */
char *tg_engine_list_first(const char *list);

#endif
