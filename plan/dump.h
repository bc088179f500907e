/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reads what ibnetdiscover prints. Lines of no use, such as those of a chassis, are skipped. */
#ifndef PLAN_DUMP_H
#define PLAN_DUMP_H

#include "fabric/subnet.h"

#define TG_MOST_INPUT_MIB 64 /* of a dump or a plan */
#define TG_MOST_INPUT_LINES 2000000 /* more than the largest fabric needs */

struct tg_dump {
	const char *path; /* for messages */
	uint32_t most_nodes, most_ports;
	unsigned int command_line; /* is set to the first with a command of ibsim's, if any */
};

#define TG_DUMP(file) ((struct tg_dump){ file, 100000, 1000000, 0 })

/* NULL, with an error that names the line. The text is changed. */
struct tg_subnet *tg_dump_parse(struct tg_dump *dump, GString *text, GError **error);

/* Whether the text has a node's line, and so is meant as a dump. */
bool tg_is_dump(const GString *text);

/* False if it is empty, has too many lines, or is no text at all. */
bool tg_check_text(const char *path, const GString *text, GError **error);

#endif
