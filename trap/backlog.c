// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/backlog.h"

#include <stdlib.h>
#include <string.h>

#include "trap/notice.h"

#define SLOT_WIDTH 4
#define SLOTS_PER_WORD (64 / SLOT_WIDTH)

static unsigned int shift_of(uint32_t slot)
{
	return slot % SLOTS_PER_WORD * SLOT_WIDTH;
}

static uint64_t bit_of(struct tg_item item)
{
	return 1ull << (shift_of(item.slot) + item.kind);
}

void tg_backlog_destroy(struct tg_backlog *backlog)
{
	free(backlog->words);
}

static bool reach(struct tg_backlog *backlog, uint32_t slot)
{
	uint32_t count = backlog->word_count ? backlog->word_count : 1;
	uint64_t *words;

	if (slot / SLOTS_PER_WORD < backlog->word_count)
		return true;
	while (count <= slot / SLOTS_PER_WORD)
		count *= 2;
	words = realloc(backlog->words, count * sizeof(*words));
	if (!words)
		return false;
	memset(words + backlog->word_count, 0, (count - backlog->word_count) * sizeof(*words));
	backlog->words = words;
	backlog->word_count = count;
	return true;
}

enum tg_backlog_result tg_backlog_add(struct tg_backlog *backlog, struct tg_item item,
				      bool may_repeat)
{
	uint64_t *word;

	if (!reach(backlog, item.slot))
		return TG_BACKLOG_NO_MEMORY;

	word = &backlog->words[item.slot / SLOTS_PER_WORD];
	if (!(*word & bit_of(item))) {
		*word |= bit_of(item);
		backlog->owed++;
	} else if (may_repeat && backlog->repeat_count < TG_BACKLOG_REPEATS) {
		backlog->repeats[backlog->repeat_count++] = item;
	} else {
		return TG_BACKLOG_MERGED;
	}
	return TG_BACKLOG_ADDED;
}

static uint32_t next_slot(struct tg_backlog *backlog)
{
	uint32_t word = backlog->cursor / SLOTS_PER_WORD;
	uint64_t from_cursor = ~0ull << shift_of(backlog->cursor);

	for (;; word++, from_cursor = ~0ull) {
		uint64_t bits;

		if (word >= backlog->word_count) {
			word = 0;
			/* Each lap favours another kind, or a busy 129 would starve 131. */
			backlog->first_kind = (backlog->first_kind + 1) % TG_TRAP_KINDS;
		}
		bits = backlog->words[word] & from_cursor;
		if (bits)
			return word * SLOTS_PER_WORD + __builtin_ctzll(bits) / SLOT_WIDTH;
	}
}

static struct tg_item take_repeat(struct tg_backlog *backlog)
{
	struct tg_item item = backlog->repeats[0];

	memmove(backlog->repeats, backlog->repeats + 1, --backlog->repeat_count * sizeof(item));
	return item;
}

struct tg_item tg_backlog_take(struct tg_backlog *backlog)
{
	struct tg_item item;
	uint64_t *word;

	if (!backlog->owed)
		return take_repeat(backlog);

	item.slot = next_slot(backlog);
	item.kind = backlog->first_kind;
	word = &backlog->words[item.slot / SLOTS_PER_WORD];
	while (!(*word & bit_of(item)))
		item.kind = (item.kind + 1) % TG_TRAP_KINDS;
	*word &= ~bit_of(item);
	backlog->owed--;
	backlog->cursor = item.slot + 1;
	return item;
}

uint32_t tg_backlog_forget(struct tg_backlog *backlog, uint32_t slot)
{
	const uint64_t mask = 0xfull << shift_of(slot);
	const uint32_t before = tg_backlog_length(backlog);
	unsigned int kept = 0;

	if (slot / SLOTS_PER_WORD >= backlog->word_count)
		return 0;
	backlog->owed -= __builtin_popcountll(backlog->words[slot / SLOTS_PER_WORD] & mask);
	backlog->words[slot / SLOTS_PER_WORD] &= ~mask;

	for (unsigned int i = 0; i < backlog->repeat_count; i++)
		if (backlog->repeats[i].slot != slot)
			backlog->repeats[kept++] = backlog->repeats[i];
	backlog->repeat_count = kept;
	return before - tg_backlog_length(backlog);
}

uint32_t tg_backlog_merge(struct tg_backlog *backlog)
{
	const uint32_t before = tg_backlog_length(backlog);

	while (backlog->repeat_count)
		tg_backlog_add(backlog, take_repeat(backlog), false);
	return before - tg_backlog_length(backlog);
}
