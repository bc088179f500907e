/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A trap as `listen` and `send` show it. */
#ifndef TOOLS_PRINT_NOTICE_H
#define TOOLS_PRINT_NOTICE_H

#include "tools/print/words.h"

/* All the trap numbers, with commas between and `conjunction` before the last. */
struct tg_text tg_trap_list(const char *conjunction);

/* `name` is of its sender, and may be NULL; `named` is whether the line has a place for it. */
struct tg_text tg_notice_text(const struct tg_notice *notice, bool named, const char *name);

/* Adds its keys to `object`, and returns that. */
json_t *tg_notice_json(json_t *object, const struct tg_notice *notice);

#endif
