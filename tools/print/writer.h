/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* All output passes through here, so that nothing from the fabric can act on a terminal. */
#ifndef TOOLS_PRINT_WRITER_H
#define TOOLS_PRINT_WRITER_H

#include <glib.h>
#include <stdio.h>

#include "record/json.h"

/* A phrase that is safe to print. It is returned by value, and cut at this size. */
struct tg_text {
	char str[2048];
};

struct tg_text tg_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Appends an item to a list, after the separator unless it is the first. */
void tg_text_add(struct tg_text *list, const char *separator, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* In a terminal's columns, of UTF-8. */
unsigned int tg_text_width(const char *text);

/* Writes one line of any length, made safe, and adds its newline. */
void tg_write(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define tg_print(...) tg_write(stdout, __VA_ARGS__)

/* Breaks it between words, into lines of up to `width` columns. g_strfreev() them. */
char **tg_text_wrap(const char *text, const char *indent, unsigned int width);

/* In lines of up to 80 columns. */
void tg_print_paragraph(const char *text, const char *indent);
#define tg_print_wrapped(text) tg_print_paragraph(text, "  ")

/* Both steal the object, and give a line of ASCII that begins with its "version". */
char *tg_json_line(json_t *object);
void tg_print_json(json_t *object);

#endif
