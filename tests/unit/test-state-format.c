// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/tables.h"
#include "record/state.h"
#include "tests/unit/seeded.h"

static char *sample;
static struct tg_snapshot snapshot;
static GArray *records;
static char why[TG_STATE_WHY_SIZE];

static char *read_sample(const char *name)
{
	g_autofree char *path =
		g_build_filename(g_getenv("TG_SRCDIR"), "tests/fabric/data", name, NULL);
	char *text;

	g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
	return text;
}

/* From a copy of its exact size, so that a sanitizer sees any read beyond it. */
static enum tg_state_result parse(const char *text, size_t length)
{
	char *copy = memcpy(g_malloc(MAX(length, 1)), text, length);
	enum tg_state_result result;

	g_array_set_size(records, 0);
	snapshot.budget.count = 0;
	result = tg_state_parse(copy, length, &snapshot, why);
	g_free(copy);
	return result;
}

static enum tg_state_result parse_with(const char *old, const char *new)
{
	g_auto(GStrv) parts = g_strsplit(sample, old, -1);
	g_autofree char *text = g_strjoinv(new, parts);

	g_assert_cmpuint(g_strv_length(parts), >, 1);
	return parse(text, strlen(text));
}

static void check_format_1_links(void)
{
	const struct tg_record *first = &g_array_index(records, struct tg_record, 0);

	g_assert_cmpuint(records->len, ==, 2);
	g_assert_cmpstr(first->end.port.name, ==, "old \"leaf\" é");
	g_assert_cmpuint(first->end.traps[0], ==, 5000000000);
	g_assert_cmpuint(first->end.reported[0] + first->end.sent[2], ==, 11 + 2);
	g_assert_cmpuint(first->end.run, ==, 251);
	g_assert_cmpuint(first->end.last - first->end.first, ==, 59 * TG_SEC);
	g_assert_cmpuint(first->peer.traps[1], ==, 7);
	g_assert_cmpuint(first->peer.port.lmc, ==, 2);
	g_assert_true(first->end.tracked && first->peer.tracked);
	g_assert_true(first->wanted == TG_OFF && first->seen == TG_OFF);
	g_assert_true(first->admin.side == 1 && !first->admin.ordered);
	g_assert_cmpuint(first->admin.relapses, ==, 3);
	g_assert_cmpuint(first->admin.since, ==, 1700000060500000000);
	g_assert_cmphex(first[1].end.port.id.guid, ==, 0xf002c90000970000);
	g_assert_cmpstr(first[1].admin.reason, ==, "ticket 42");
	g_assert_true(first[1].admin.ordered && !first[1].peer.tracked);
	g_assert_cmpuint(snapshot.budget.count, ==, 1);
	g_assert_cmpuint(snapshot.budget.spent[0], ==, first->admin.since);
}

static void test_format_1_stays_readable(void)
{
	g_autofree char *again = NULL;

	g_assert_cmpint(parse(sample, strlen(sample)), ==, TG_STATE_GOOD);
	check_format_1_links();
	again = tg_state_format(&snapshot);
	g_assert_cmpint(parse(again, strlen(again)), ==, TG_STATE_GOOD);
	g_assert_cmpuint(snapshot.version, ==, 2);
	check_format_1_links();
}

static void test_format_2_stays_readable(void)
{
	g_autofree char *text = read_sample("format-2.state");
	g_autofree char *again = NULL, *without = NULL;
	g_autoptr(GRegex) later = NULL; /* keys that the sample is older than */

	g_assert_cmpint(parse(text, strlen(text)), ==, TG_STATE_GOOD);
	again = tg_state_format(&snapshot);
	later = g_regex_new(
		",\"(forced|avoided|drained|drain_note|left|causes|flaps|suspect|conditions|stamps?|"
		"floor|name_shared|unexplained|inherited|errors|outage|link|expected|proving(_until)?|"
		"check)\":(false|null|0(\\.0)?|\\[]|{[^}]*})",
		0, 0, NULL);
	without = g_regex_replace_literal(later, again, -1, 0, "", 0, NULL);
	g_assert_cmpstr(without, ==, text);
	for (size_t length = 0; length < strlen(text) - 1; length += 7)
		g_assert_cmpint(parse(text, length), ==, TG_STATE_DAMAGED);
}

static void test_tolerates_editors_and_new_keys(void)
{
	g_assert_cmpint(parse_with("\n", " \r\n\r\n"), ==, TG_STATE_GOOD);
	g_assert_cmpint(parse_with("\"run\"", "\"later\":[1],\"run\""), ==, TG_STATE_GOOD);
	g_assert_cmpint(parse_with("old host", "\\u001b[2J\\n"), ==, TG_STATE_GOOD);
	g_assert_cmpstr(g_array_index(records, struct tg_record, 0).peer.port.name, ==, "?[2J?");
}

static void test_names_the_damage(void)
{
	g_autofree char *huge = g_strnfill(TG_STATE_MOST_LINE, 'x');
	const char *const cases[][3] = {
		{ "trapguard-state", "other", "line 1: format is missing or wrong" },
		{ "\"version\":1", "\"version\":0", "line 1: version is missing or wrong" },
		{ "\"links\":2", "\"links\":8193", "line 1: links is missing or wrong" },
		{ "\"links\":2", "\"links\":3", "line 4: the file ends too early" },
		{ "\"links\":2", "\"links\":1", "line 3: the file has more links than it says" },
		{ "\"port\":255", "\"port\":256", "line 3: port is missing or wrong" },
		{ "\"130\":7", "\"130\":-7", "line 2: 130 is missing or wrong" },
		{ "0xf002c90000970000", "0x0", "line 3: guid is missing or wrong" },
		{ "peer\":false", "peer\":true", "line 3: guid is missing or wrong" },
		{ "null", "nul", "line 3: it is not JSON" },
		{ "ticket", huge, "line 3: it is longer than 32768 bytes" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_assert_cmpint(parse_with(cases[i][0], cases[i][1]), ==, TG_STATE_DAMAGED);
		g_assert_cmpstr(why, ==, cases[i][2]);
		g_assert_cmpuint(records->len, ==, 0);
	}
	g_assert_cmpint(parse_with("\"version\":1,\"links\":2", "\"version\":3"), ==,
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
	struct tg_record record = { 0 };
	struct tg_admin_record *admin = &record.admin;
	char *const texts[] = { record.end.port.name, record.peer.port.name, record.reason,
				record.failure, admin->reason };

	record.end.port.id.guid = record.end.port.node_guid = UINT64_MAX;
	record.end.first = record.end.last = record.end.since = INT64_MAX;
	memset(record.end.traps, 0xff, sizeof(record.end.traps));
	memset(record.end.reported, 0xff, sizeof(record.end.reported));
	memset(record.end.sent, 0xff, sizeof(record.end.sent));
	record.peer = record.end;
	record.peer.port.id.number = 255;
	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
		memset(texts[i], '"', TG_REASON_SIZE - 1);
	memset(admin->mute_note.text, '"', TG_NOTE_MOST);
	admin->mute_note.time = admin->since = admin->muted_until = INT64_MAX;
	admin->disable_note = admin->mute_note;
	while (snapshot.budget.count < TG_BUDGET_MOST)
		tg_budget_spend(&snapshot.budget, INT64_MAX);
	g_array_set_size(records, 0);
	while (records->len < TG_MOST_ADMINS)
		g_array_append_val(records, record);
	text = tg_state_format(&snapshot);
	g_assert_cmpuint(strlen(text), <=, TG_STATE_MOST_MIB << 20);
	g_assert_cmpint(parse(text, strlen(text)), ==, TG_STATE_GOOD);
	g_assert_cmpuint(records->len, ==, TG_MOST_ADMINS);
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
	g_test_init(&argc, &argv, NULL);
	sample = read_sample("format-1.state");
	snapshot = tg_snapshot_empty();
	records = snapshot.records;
	g_test_add_func("/state/format-2-stays-readable", test_format_2_stays_readable);
	g_test_add_func("/state/format-1-stays-readable", test_format_1_stays_readable);
	g_test_add_func("/state/editors-and-new-keys", test_tolerates_editors_and_new_keys);
	g_test_add_func("/state/names-the-damage", test_names_the_damage);
	g_test_add_func("/state/truncation", test_every_truncation_is_seen);
	g_test_add_func("/state/largest", test_largest_file_fits_its_limits);
	tg_test_add_seeded("/state/mutants", test_mutants_load_whole_or_not_at_all, 3);
	return g_test_run();
}
