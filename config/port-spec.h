/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Ports as people name them: GUID/PORT, LID/PORT or NAME/PORT. PORT is a number or a front panel's
 * label, such as 12/2, and its last number may be FIRST-LAST.
 */
#ifndef CONFIG_PORT_SPEC_H
#define CONFIG_PORT_SPEC_H

#include <stddef.h>

#include "fabric/labels.h"

#define TG_ANY_PORT (-1)
#define TG_UNMATCHED_FORMAT "protect: '%s' matches no port, and so protects none"

struct tg_port_spec {
	uint64_t guid; /* of the port or of its node, or 0 */
	uint16_t lid; /* or 0 */
	int port; /* TG_ANY_PORT if it was left out */
	int last_port;
	char cage[sizeof("/255/255/255")]; /* of a label, all but its last number: "/12" */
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

/*
 * "rack/3/2" is a label on "rack", or a port of "rack/3". This turns a label into its next reading,
 * with a longer name. False if there is none.
 */
bool tg_port_spec_next_reading(struct tg_port_spec *spec);

/* The same node, with any port. */
struct tg_port_spec tg_port_spec_node(const struct tg_port_spec *spec);

/* What follows the node, such as "/1-20" or "/12/2". */
struct tg_port_spec_ending {
	char str[sizeof("/255/255/255/255-255")];
};

struct tg_port_spec_ending tg_port_spec_ending(const struct tg_port_spec *spec);

/* Why a label names no port of a node that matches. */
const char *tg_port_spec_label_mistake(const struct tg_port *node);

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

/* Whether the node matches in any reading. */
bool tg_port_spec_is_on(const struct tg_port_spec *spec, const struct tg_port *port);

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
