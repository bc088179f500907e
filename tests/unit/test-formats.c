// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Notice and InformInfo against bytes laid out as in the IBA, and text from the fabric. */
#include <glib.h>
#include <string.h>

#include "trap/inform.h"
#include "trap/text.h"

static const uint8_t notice_wire[TG_NOTICE_SIZE] = {
	0x81, 0, 0, 2, 0, 130, 0x01, 0xbc, [12] = 0x01, 0xbc, 5, [64] = 0xfe, 0x80, [79] = 0x42,
};

static const struct tg_notice notice = {
	.issuer_gid = { 0xfe80000000000000, 0x42 },
	.producer = 2,
	.issuer_lid = 444,
	.trap = 130,
	.lid = 444,
	.port = 5,
	.type = 1,
};

static const struct tg_inform anything = {
	.lid_begin = TG_ANY_LID,
	.type = TG_ANY_TYPE,
	.trap = TG_ANY_TRAP,
	.producer = TG_ANY_PRODUCER,
	.generic = true,
};

static void notice_padding_is_ignored_and_written_as_zero(void)
{
	uint8_t wire[TG_NOTICE_SIZE];
	struct tg_notice parsed;

	memcpy(wire, notice_wire, sizeof(wire));
	memset(wire + 8, 0xff, 4);
	memset(wire + 15, 0xff, 49);
	g_assert_true(tg_notice_parse(&parsed, wire, sizeof(wire)));
	tg_notice_build(wire, &parsed);
	g_assert_cmpmem(wire, sizeof(wire), notice_wire, sizeof(notice_wire));
	tg_notice_build(wire, &notice);
	g_assert_cmpmem(wire, sizeof(wire), notice_wire, sizeof(notice_wire));
}

static void other_notices_are_not_ours(void)
{
	uint8_t wire[TG_NOTICE_SIZE];
	struct tg_notice parsed;

	memcpy(wire, notice_wire, sizeof(wire));
	g_assert_false(tg_notice_parse(&parsed, wire, TG_NOTICE_SMP_SIZE - 1));
	for (unsigned int trap = 0; trap < 256; trap++) {
		wire[5] = trap;
		g_assert_cmpint(tg_notice_parse(&parsed, wire, TG_NOTICE_SMP_SIZE), ==,
				trap >= 129 && trap <= 131);
	}
	wire[5] = 129;
	wire[0] = 1; /* a vendor's, with device id 129 */
	g_assert_false(tg_notice_parse(&parsed, wire, sizeof(wire)));
}

static void inform_fields_are_in_place(void)
{
	static const uint8_t expected[TG_INFORM_SIZE] = {
		[7] = 1, [15] = 2, 0, 3, 0, 4, 0, 0, 1, 1, 0, 5, 0, 129, 6, 7, 8, 19, 0, 0, 0, 2,
	};
	uint8_t wire[TG_INFORM_SIZE];
	struct tg_inform inform;

	tg_inform_parse(&inform, expected);
	g_assert_true(inform.gid.prefix == 1 && inform.gid.guid == 2);
	g_assert_true(inform.lid_begin == 3 && inform.lid_end == 4);
	g_assert_true(inform.type == 5 && inform.trap == 129 && inform.producer == 2);
	g_assert_true(inform.qpn == 0x060708 && inform.response_time == 19);
	tg_inform_build(wire, &inform);
	g_assert_cmpmem(wire, sizeof(wire), expected, sizeof(expected));
}

static bool range_matches(uint16_t begin, uint16_t end)
{
	struct tg_inform inform = anything;

	inform.lid_begin = begin;
	inform.lid_end = end;
	return tg_inform_matches(&inform, &notice);
}

static void issuers_match_by_gid_or_else_by_lid(void)
{
	struct tg_inform inform = anything;

	g_assert_true(range_matches(444, 444) && range_matches(1, 444) && range_matches(444, 0));
	g_assert_false(range_matches(445, 500) || range_matches(1, 443) || range_matches(443, 0));
	inform.gid = notice.issuer_gid;
	inform.lid_begin = 1;
	g_assert_true(tg_inform_matches(&inform, &notice));
	inform.gid.prefix++;
	inform.lid_begin = TG_ANY_LID;
	g_assert_false(tg_inform_matches(&inform, &notice));
}

static void each_field_must_match(void)
{
	struct tg_inform exact = anything, wrong[4];

	exact.type = 1;
	exact.trap = 130;
	exact.producer = 2;
	g_assert_true(tg_inform_matches(&anything, &notice) && tg_inform_matches(&exact, &notice));
	wrong[0] = wrong[1] = wrong[2] = wrong[3] = exact;
	wrong[0].type++;
	wrong[1].trap++;
	wrong[2].producer++;
	wrong[3].generic = false;
	for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
		g_assert_false(tg_inform_matches(&wrong[i], &notice));
}

static void text_stays_text(void)
{
	char clean[12];

	tg_text_clean(clean, sizeof(clean), "a\033[2J\n\xff\xc3\xa9\xe2\x80\xae");
	g_assert_cmpstr(clean, ==, "a?[2J??\xc3\xa9?");
	tg_text_clean(clean, sizeof(clean), "0123456789\xc3\xa9");
	g_assert_cmpstr(clean, ==, "0123456789");
	tg_text_clean(clean, sizeof(clean), "cut\xe2\x80");
	g_assert_cmpstr(clean, ==, "cut??");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/notice/padding", notice_padding_is_ignored_and_written_as_zero);
	g_test_add_func("/notice/others", other_notices_are_not_ours);
	g_test_add_func("/inform/fields", inform_fields_are_in_place);
	g_test_add_func("/inform/issuers", issuers_match_by_gid_or_else_by_lid);
	g_test_add_func("/inform/matching", each_field_must_match);
	g_test_add_func("/text/clean", text_stays_text);
	return g_test_run();
}
