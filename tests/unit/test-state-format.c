// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/state-format.h"
#include "tests/unit/seeded.h"

static char *sample;
static GArray *records;
static char why[TG_STATE_WHY_SIZE];

/* From a copy of its exact size, so that a sanitizer sees any read beyond it. */
static enum tg_state_verdict parse(const char *text, size_t length)
{
	g_autofree char *copy = g_memdup2(text, MAX(length, 1));

	g_array_set_size(records, 0);
	return tg_state_parse(copy, length, records, why);
}

static enum tg_state_verdict parse_with(const char *old, const char *new)
{
	g_autoptr(GString) text = g_string_new(sample);

	g_assert_cmpuint(g_string_replace(text, old, new, 0), >, 0);
	return parse(text->str, text->len);
}

static void test_format_1_stays_readable(void)
{
	const struct tg_record *first;
	g_autofree char *again = NULL;

	g_assert_cmpint(parse(sample, strlen(sample)), ==, TG_STATE_GOOD);
	first = &g_array_index(records, struct tg_record, 0);
	g_assert_cmpstr(first->row.cable.end.name, ==, "old \"leaf\" é");
	g_assert_cmpuint(first->row.traps[0], ==, 5000000000);
	g_assert_cmpuint(first->relapses, ==, 3);
	g_assert_true(first->at_peer && !first->ordered);
	g_assert_cmphex(first[1].row.cable.end.guid, ==, 0xf002c90000970000);
	again = tg_state_format(records);
	g_assert_cmpstr(again, ==, sample);
}

static void test_tolerates_editors_and_new_keys(void)
{
	g_assert_cmpint(parse_with("\n", " \r\n\r\n"), ==, TG_STATE_GOOD);
	g_assert_cmpint(parse_with("\"run\"", "\"later\":[1],\"run\""), ==, TG_STATE_GOOD);
	g_assert_cmpint(parse_with("old host", "\\u001b[2J\\n"), ==, TG_STATE_GOOD);
	g_assert_cmpstr(g_array_index(records, struct tg_record, 0).row.cable.peer.name, ==,
			"?[2J?");
}

static void test_names_the_damage(void)
{
	g_autofree char *huge = g_strnfill(TG_STATE_MAX_LINE, 'x');
	const char *const cases[][3] = {
		{ "trapguard-state", "other", "line 1: format is missing or wrong" },
		{ "\"version\":1", "\"version\":0", "line 1: version is missing or wrong" },
		{ "\"links\":2", "\"links\":4097", "line 1: links is missing or wrong" },
		{ "\"links\":2", "\"links\":3", "line 4: the file ends too early" },
		{ "\"links\":2", "\"links\":1", "line 3: the file has more links than it says" },
		{ "\"port\":255", "\"port\":256", "line 3: port is missing or wrong" },
		{ "\"130\":7", "\"130\":-7", "line 2: 130 is missing or wrong" },
		{ "0xf002c90000970000", "0x0", "line 3: guid is missing or wrong" },
		{ "peer\":false", "peer\":true", "line 3: guid is missing or wrong" },
		{ "null", "nul", "line 3: it is not JSON" },
		{ "ticket", huge, "line 3: it is longer than 4096 bytes" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_assert_cmpint(parse_with(cases[i][0], cases[i][1]), ==, TG_STATE_DAMAGED);
		g_assert_cmpstr(why, ==, cases[i][2]);
		g_assert_cmpuint(records->len, ==, 0);
	}
	g_assert_cmpint(parse_with("\"version\":1,\"links\":2", "\"version\":2"), ==,
			TG_STATE_NEWER);
}

static void test_every_truncation_is_seen(void)
{
	for (size_t length = 0; length < strlen(sample) - 1; length++)
		g_assert_cmpint(parse(sample, length), ==, TG_STATE_DAMAGED);
}

static void test_largest_file_fits_its_limits(void)
{
	g_autofree char *text = NULL;
	struct tg_record record;
	struct tg_row *row = &record.row;

	memset(&record, 0xff, sizeof(record));
	record.at_peer = record.ordered = false;
	row->cable.end.lmc = 7;
	row->cable.end.name[TG_NAME_SIZE - 1] = row->reason[TG_REASON_SIZE - 1] = '\0';
	row->cable.peer = row->cable.end;
	g_array_set_size(records, 0);
	while (records->len < TG_STATE_MAX_LINKS)
		g_array_append_val(records, record);
	text = tg_state_format(records);
	g_assert_cmpuint(strlen(text), <=, TG_STATE_MAX_SIZE);
	g_assert_cmpint(parse(text, strlen(text)), ==, TG_STATE_GOOD);
	g_assert_cmpuint(records->len, ==, TG_STATE_MAX_LINKS);
}

static void test_mutants_load_whole_or_not_at_all(gconstpointer generator)
{
	const size_t length = strlen(sample);

	for (unsigned int round = 0; round < 500; round++) {
		g_autofree char *text = g_strdup(sample);
		bool good;

		text[tg_test_below(generator, length)] = (char)tg_test_below(generator, 256);
		good = parse(text, length) == TG_STATE_GOOD;
		g_assert_cmpuint(records->len, ==, good ? 2 : 0);
		g_assert_true(good == !why[0]);
	}
}

int main(int argc, char **argv)
{
	g_autofree char *path =
		g_build_filename(g_getenv("TG_SRCDIR"), "tests/fabric/data/format-1.state", NULL);

	g_test_init(&argc, &argv, NULL);
	g_assert_true(g_file_get_contents(path, &sample, NULL, NULL));
	records = g_array_new(FALSE, FALSE, sizeof(struct tg_record));
	g_test_add_func("/state/format-1-stays-readable", test_format_1_stays_readable);
	g_test_add_func("/state/editors-and-new-keys", test_tolerates_editors_and_new_keys);
	g_test_add_func("/state/names-the-damage", test_names_the_damage);
	g_test_add_func("/state/truncation", test_every_truncation_is_seen);
	g_test_add_func("/state/largest", test_largest_file_fits_its_limits);
	tg_test_add_seeded("/state/mutants", test_mutants_load_whole_or_not_at_all, 3);
	return g_test_run();
}
