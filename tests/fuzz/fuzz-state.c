// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The state file. Whatever is accepted can be written and loaded, and reads back the same. */
#include "cable/ledger.h"
#include "record/state.h"
#include "tests/fuzz/row.h"

#define RECORD(snapshot, i) (&g_array_index((snapshot)->records, struct tg_record, i))

static void check_round_trip(const struct tg_snapshot *snapshot)
{
	g_autofree char *text = tg_state_format(snapshot);
	char why[TG_STATE_WHY_SIZE];
	TG_SNAPSHOT(again);

	require(text && tg_state_parse(text, strlen(text), &again, why) == TG_STATE_GOOD);
	require(again.records->len == snapshot->records->len);
	require(again.budget.count == snapshot->budget.count);
	for (unsigned int i = 0; i < again.records->len; i++) {
		require_good_row(RECORD(snapshot, i));
		require(RECORD(snapshot, i)->end.port.id.guid);
		/* Format 1 has nanoseconds, and format 2 takes a time in 1970's first millisecond
		 * for none. */
		if (snapshot->version == TG_STATE_VERSION)
			require_same_row(RECORD(snapshot, i), RECORD(&again, i));
	}
}

/* However its lines contradict each other, each record has a port to switch. */
static void check_restore(const struct tg_snapshot *snapshot)
{
	const struct tg_moment moment = { (tg_time)1 << 62, (tg_time)1 << 61 };
	struct tg_ledger *ledger = tg_ledger_new(2, 1, NULL, NULL);
	struct tg_record record;

	for (unsigned int i = 0; i < snapshot->records->len; i++)
		tg_ledger_restore(ledger, RECORD(snapshot, i), moment);
	for (uint32_t cursor = 0; tg_ledger_next_stored(ledger, &cursor, moment, &record);) {
		require(tg_record_target(&record).guid);
		require_good_row(&record);
	}
	tg_ledger_free(ledger);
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
	char why[TG_STATE_WHY_SIZE];
	TG_SNAPSHOT(snapshot);

	if (tg_state_parse((const char *)data, size, &snapshot, why) == TG_STATE_GOOD) {
		require(!why[0] && snapshot.records->len <= TG_MOST_ADMINS);
		check_round_trip(&snapshot);
		check_restore(&snapshot);
	} else {
		require(why[0] && tg_snapshot_is_empty(&snapshot));
		require_clean(why, sizeof(why));
	}
	return 0;
}
