/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Ports as people name them: GUID/PORT, LID/PORT or NAME/PORT, where PORT may be FIRST-LAST. */
#ifndef CONFIG_PORT_SPEC_H
#define CONFIG_PORT_SPEC_H

#include <stddef.h>

#include "fabric/port.h"

#define TG_ANY_PORT (-1)
#define TG_UNMATCHED_FORMAT "protect: '%s' matches no port, and so protects none"

struct tg_port_spec {
	uint64_t guid; /* of the port or of its node, or 0 */
	uint16_t lid; /* or 0 */
	int port; /* TG_ANY_PORT if it was left out */
	int last_port;
	uint64_t tail, tail_mask; /* of NAME@DIGITS: how the node's GUID ends */
	uint8_t tail_at; /* in `name` */
	uint8_t stem; /* so many bytes at the start of `name` are in each name that matches */
	char name[TG_NAME_SIZE]; /* as typed, since a node may be called "17" */
};

/*
 * A GUID is 0x and up to 16 digits, 16 hex digits alone, or four groups with colons; a number up
 * to 0xbfff is a LID. Returns NULL, or what is wrong.
 */
const char *tg_port_spec_parse(struct tg_port_spec *spec, const char *text, size_t length);

static inline bool tg_port_spec_has_number(const struct tg_port_spec *spec, int number)
{
	return spec->port == TG_ANY_PORT || number == spec->port ||
	       (number > spec->port && number <= spec->last_port);
}

/* Letter case does not matter. */
enum tg_match {
	TG_MATCH_NONE,
	TG_MATCH_SHORT, /* as in fabric/names.h, or by a range as in config/pattern.h */
	TG_MATCH_FIRST_WORD, /* the description goes on after a space */
	TG_MATCH_NAME,
	TG_MATCH_NUMBER,
};

enum tg_match tg_port_spec_match(const struct tg_port_spec *spec, const struct tg_port *port);

/* The same, whatever the port's number. */
enum tg_match tg_port_spec_match_node(const struct tg_port_spec *spec, const struct tg_port *port);

/* A quick test of a node's name, for searches. If it is false, no port of that node matches. */
bool tg_port_spec_may_match(const struct tg_port_spec *spec, const char *name);

/* For a list with commas between its ports. */
bool tg_port_list_is_valid(const char *list);
bool tg_port_list_has(const char *list, const struct tg_port *port);

/* Writes the list's entries for which `exists` is false into `unmatched`, which has its size. */
void tg_port_list_check(const char *list, char *unmatched,
			bool (*exists)(void *context, const struct tg_port_spec *spec),
			void *context);

/* The entries one by one. g_strfreev() them. */
char **tg_port_list_split(const char *list);

#endif
