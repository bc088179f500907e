/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Sorts switches into families by a number in their names, so that each needs only that number. */
#ifndef TOOLS_PAGE_FAMILIES_H
#define TOOLS_PAGE_FAMILIES_H

#include "tools/print/writer.h"

/*
 * Of "leaf03-12" at place 1, the family is "leaf*-12" and the number "03". Place 0 is the last
 * number, and so is any place beyond it.
 */
struct tg_text tg_name_family(const char *name, unsigned int place);
struct tg_text tg_name_number(const char *name, unsigned int place);

/* The place that gives these names the fewest families, and how many those are. */
unsigned int tg_best_place(const GPtrArray *names, unsigned int *families);

#endif
