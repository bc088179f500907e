/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * What one subscriber is owed: a bit for each ledger slot and kind of trap, served round robin by
 * port. A few repeats of what is already owed are kept too, so that a short burst arrives whole;
 * they go last, and any more are merged.
 */
#ifndef TRAP_BACKLOG_H
#define TRAP_BACKLOG_H

#include <stdbool.h>
#include <stdint.h>

#define TG_BACKLOG_REPEATS 64

struct tg_item {
	uint32_t slot;
	uint8_t kind;
};

struct tg_backlog {
	uint64_t *words; /* four bits a slot; grows with the highest slot */
	uint32_t word_count;
	uint32_t owed;
	uint32_t cursor;
	uint8_t first_kind;
	uint8_t repeat_count;
	struct tg_item repeats[TG_BACKLOG_REPEATS];
};

enum tg_backlog_result {
	TG_BACKLOG_ADDED,
	TG_BACKLOG_MERGED,
	TG_BACKLOG_NO_MEMORY,
};

/* A zeroed backlog is empty. */
void tg_backlog_destroy(struct tg_backlog *backlog);

enum tg_backlog_result tg_backlog_add(struct tg_backlog *backlog, struct tg_item item,
				      bool may_repeat);

/* The backlog must not be empty. */
struct tg_item tg_backlog_take(struct tg_backlog *backlog);

/* Each returns the number of items by which the backlog shrank. */
uint32_t tg_backlog_forget(struct tg_backlog *backlog, uint32_t slot);
uint32_t tg_backlog_merge(struct tg_backlog *backlog);

static inline uint32_t tg_backlog_length(const struct tg_backlog *backlog)
{
	return backlog->owed + backlog->repeat_count;
}

#endif
