// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The state file. Whatever is accepted can be written, and reads back the same. */
#include "service/state-format.h"
#include "tests/fuzz/row.h"

static void check_round_trip(const GArray *records)
{
	g_autoptr(GArray) again = g_array_new(FALSE, FALSE, sizeof(struct tg_record));
	g_autofree char *text = tg_state_format(records);
	char why[TG_STATE_WHY_SIZE];

	require(text && tg_state_parse(text, strlen(text), again, why) == TG_STATE_GOOD);
	require(again->len == records->len);
	for (unsigned int i = 0; i < records->len; i++) {
		const struct tg_record *a = &g_array_index(records, struct tg_record, i);
		const struct tg_record *b = &g_array_index(again, struct tg_record, i);

		require_good_row(&a->row);
		require(a->row.cable.end.guid && (!a->at_peer || a->row.cable.peer.guid));
		require_same_row(&a->row, &b->row);
		require(a->at_peer == b->at_peer && a->ordered == b->ordered);
		require(a->relapses == b->relapses);
	}
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed);

/* Most blind changes only break the JSON, so every other one puts a value near a power of two. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed)
{
	const unsigned int bits = seed * 2654435761u;
	size_t start = size ? (bits >> 8) % size : 0, end, length;
	char number[24];

	while (start < size && !(start && data[start - 1] == ':' && g_ascii_isdigit(data[start])))
		start++;
	for (end = start; end < size && g_ascii_isdigit(data[end]);)
		end++;
	length = g_snprintf(number, sizeof(number), "%llu", (1ull << (bits >> 26)) - (bits & 1));
	if (bits & 2 || start == end || size + length > room)
		return LLVMFuzzerMutate(data, size, room);
	memmove(data + start + length, data + end, size - end);
	memcpy(data + start, number, length);
	return size - (end - start) + length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(struct tg_record));
	char why[TG_STATE_WHY_SIZE];

	if (tg_state_parse((const char *)data, size, records, why) == TG_STATE_GOOD) {
		require(!why[0] && records->len <= TG_STATE_MAX_LINKS);
		check_round_trip(records);
	} else {
		require(why[0] && !records->len);
		require_clean(why, sizeof(why));
	}
	return 0;
}
