/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A ring of links inside other structs. A link that is in no list points to itself. */
#ifndef RMPP_LIST_H
#define RMPP_LIST_H

#include <stdbool.h>

struct link {
	struct link *next;
	struct link *previous;
};

static inline void link_init(struct link *link)
{
	link->next = link->previous = link;
}

static inline bool is_alone(const struct link *link)
{
	return link->next == link;
}

static inline void link_remove(struct link *link)
{
	link->previous->next = link->next;
	link->next->previous = link->previous;
	link_init(link);
}

/* Moves the link to the end of the list, from wherever it is. */
static inline void link_append(struct link *list, struct link *link)
{
	link_remove(link);
	link->next = list;
	link->previous = list->previous;
	list->previous->next = link;
	list->previous = link;
}

#endif
