/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Which hosts' routes use a link, or pass through a switch. */
#ifndef TOOLS_PATH_USERS_H
#define TOOLS_PATH_USERS_H

#include "tools/path/tables.h"

/* The routes that go one way over a link. Both arrays have names of hosts. */
struct tg_flow {
	GPtrArray *from, *to;
};

struct tg_users {
	bool complete; /* every table on the way could be read */
	unsigned int count; /* of flows; none is empty */
	struct tg_flow flows[2];
};

/* A port with the number 0 stands for its switch. False, with a note, if the routes are unknown. */
bool tg_users_find(struct tg_users *users, struct tg_port_id port);
void tg_users_clear(struct tg_users *users);

/* A line for each flow, such as "from gpu[01-08] to gpu[09-12]"; g_strfreev() them. */
char **tg_users_lines(const struct tg_users *users);
json_t *tg_users_json(const struct tg_users *users);

#endif
