/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Splits event_plugin_options, which all plugins share, into our words and the others'. */
#ifndef CONFIG_WORDS_H
#define CONFIG_WORDS_H

#include <stdbool.h>
#include <stddef.h>

struct tg_span {
	const char *start;
	size_t length;
};

struct tg_word {
	struct tg_span text;
	/* Whether it begins with "trapguard.". Only then are the fields below set. */
	bool ours;
	struct tg_span key;
	struct tg_span value; /* without its quotes; empty if there is none */
};

/* Takes the next word from `*cursor` and moves past it. Returns false at the end. */
bool tg_next_word(const char **cursor, struct tg_word *word);

/* Whether `typed` is `name`, whatever its letter case and with - for _. */
bool tg_span_is(struct tg_span typed, const char *name);

/* Returns `text` as printable ASCII for a message, cut short if it is long. g_free() it. */
char *tg_span_printable(struct tg_span text);

#endif
