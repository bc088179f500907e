// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Notice, InformInfo and node descriptions, as they come from the fabric. */
#include "tests/fuzz/text.h"
#include "trap/inform.h"
#include "trap/text.h"

static void check_matching(const struct tg_notice *notice)
{
	struct tg_inform inform = { .lid_begin = notice->issuer_lid,
				    .type = notice->type,
				    .trap = notice->trap,
				    .producer = notice->producer,
				    .generic = true };

	require(tg_inform_matches(&inform, notice));
	inform.trap++;
	require(!tg_inform_matches(&inform, notice));
}

/* Building gives back each byte that has a meaning, and 0 for the rest. */
static void check_notice(const uint8_t *data, size_t size)
{
	const bool ours =
		size >= 64 && data[0] >= 0x80 && !data[4] && data[5] >= 129 && data[5] <= 131;
	uint8_t wire[TG_NOTICE_SIZE];
	struct tg_notice notice;

	require(tg_notice_parse(&notice, data, size) == ours);
	if (!ours)
		return;
	tg_notice_build(wire, &notice);
	for (size_t at = 0; at < sizeof(wire); at++) {
		const bool kept = at < 8 || (at >= 12 && at < 15) || (at >= 64 && size >= 80);

		require(wire[at] == (kept ? data[at] : 0));
	}
	check_matching(&notice);
}

static void check_inform(const uint8_t *data)
{
	uint8_t wire[TG_INFORM_SIZE], expected[TG_INFORM_SIZE];
	struct tg_inform inform;

	memcpy(expected, data, sizeof(expected));
	tg_inform_parse(&inform, expected);
	tg_inform_build(wire, &inform);
	expected[20] = expected[21] = expected[32] = 0;
	expected[22] = !!expected[22];
	expected[23] = !!expected[23];
	expected[31] &= 0x1f;
	require(!memcmp(wire, expected, sizeof(wire)));
}

static void check_text(const char *text, size_t room)
{
	const size_t size = strlen(text) + 1;
	g_autofree char *whole = g_malloc(size), *again = g_malloc(size), *cut = g_malloc(room);

	tg_text_clean(whole, size, text);
	require_clean(whole, size);
	tg_text_clean(again, size, whole);
	require(!strcmp(whole, again));
	require(strchr(whole, '?') || !strcmp(whole, text));

	tg_text_clean(cut, room, text);
	require_clean(cut, room);
	require(g_str_has_prefix(whole, cut));
	require(!strcmp(whole, cut) ||
		(size_t)(g_utf8_next_char(whole + strlen(cut)) - whole) >= room);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = input_text(data, MIN(size, 256));

	check_notice(data, size);
	if (size >= TG_INFORM_SIZE)
		check_inform(data);
	check_text(text, 1 + size % 128);
	return 0;
}
