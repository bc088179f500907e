/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A port as people name it: GUID/PORT, LID/PORT or NAME/PORT. */
#ifndef CONFIG_PORT_SPEC_H
#define CONFIG_PORT_SPEC_H

#include <stddef.h>

#include "cable/port.h"

#define TG_ANY_PORT (-1)

struct tg_port_spec {
	uint64_t guid; /* of the port or of its node, or 0 */
	uint16_t lid; /* or 0 */
	int port; /* TG_ANY_PORT if it was left out */
	char name[TG_NAME_SIZE]; /* as typed, since a node may be called "17" */
};

/*
 * A GUID is 0x and up to 16 digits, 16 hex digits alone, or four groups with colons; a number up
 * to 0xbfff is a LID. Returns NULL, or what is wrong.
 */
const char *tg_port_spec_parse(struct tg_port_spec *spec, const char *text, size_t length);

/* Letter case does not matter. A name also matches a description that goes on after a space. */
enum tg_match {
	TG_MATCH_NONE,
	TG_MATCH_FIRST_WORD,
	TG_MATCH_NAME,
	TG_MATCH_NUMBER,
};

enum tg_match tg_port_spec_match(const struct tg_port_spec *spec, const struct tg_port *port);

/* For a list with commas between its ports. */
bool tg_port_list_is_valid(const char *list);
bool tg_port_list_has(const char *list, const struct tg_port *port);

#endif
