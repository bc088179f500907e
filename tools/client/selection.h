/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The hosts, switches or ports that operands name, to pick them out of a fabric or a history. */
#ifndef TOOLS_CLIENT_SELECTION_H
#define TOOLS_CLIENT_SELECTION_H

#include "tools/client/ask.h"

#define TG_MOST_NAMES 65536

struct tg_selected {
	struct tg_port_spec spec;
	bool matched; /* by some port so far */
};

struct tg_selection {
	GArray *names; /* of struct tg_selected, with each range written out */
	GHashTable *by_stem; /* to a GPtrArray of those */
	GPtrArray *lids; /* those that may be a LID */
};

typedef struct tg_selection tg_selection;

/* Lists may have commas or line ends between their names. Does not return after a mistake. */
struct tg_selection *tg_selection_new(char *const *operands);
void tg_selection_free(struct tg_selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tg_selection, tg_selection_free)

/* Whether a name matches it. Each that does is marked. */
bool tg_selection_match(struct tg_selection *selection, const struct tg_port *port);

/* The same for either end of an event's cable. It is true of all if `selection` is NULL. */
bool tg_selection_match_event(struct tg_selection *selection, const struct tg_event *event);

/* The names that nothing has matched, which stay the selection's. */
GPtrArray *tg_selection_unmatched(const struct tg_selection *selection);

/*
 * Notes the names that neither the history nor, if `ask` is set, the fabric has. It fails if the
 * fabric has been asked and none is known.
 */
bool tg_selection_check(struct tg_selection *selection, bool ask, GError **error);

#endif
