// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The JSON forms, and the ranking. */
#include "record/json.h"
#include "tests/unit/sample-record.h"

static char why[TG_WHY_SIZE];

static void test_a_record_reads_back(void)
{
	json_auto_t *json = tg_record_json(&sample);
	struct tg_record record;

	g_assert_true(tg_record_read(json, &record, why));
	g_assert_cmpmem(&record, sizeof(record), &sample, sizeof(sample));
}

static void test_a_missing_or_wrong_key_is_named(void)
{
	static const char *const keys[] = { "guid", "port", "state", "traps",  "run",
					    "rate", "last", "peer",  "reason", "muted_until" };
	struct tg_record record;

	for (size_t i = 0; i < 2 * G_N_ELEMENTS(keys); i++) {
		g_autofree char *expected = g_strconcat(keys[i / 2], " is missing or wrong", NULL);
		json_auto_t *json = tg_record_json(&sample);

		if (i % 2)
			json_object_del(json, keys[i / 2]);
		else
			json_object_set_new(json, keys[i / 2], json_array());
		g_assert_false(tg_record_read(json, &record, why));
		g_assert_cmpstr(why, ==, expected);
	}
}

static void test_unknown_names_and_missing_counters_are_no_damage(void)
{
	json_auto_t *json = tg_record_json(&sample);
	struct tg_record record, expected;

	memcpy(&expected, &sample, sizeof(sample));
	json_array_insert_new(json_object_get(json, "causes"), 0, json_string("later"));
	json_object_set_new(json_object_get(json, "conditions"), "later", json_object());
	json_object_del(json_object_get(json, "conditions"), "errors");
	json_object_set_new(json_object_get(json, "traps"), "132", json_integer(1));
	json_object_del(json_object_get(json, "traps"), "130");
	expected.end.traps[1] = 0;
	g_assert_true(tg_record_read(json, &record, why));
	g_assert_cmpmem(&record, sizeof(record), &expected, sizeof(expected));
}

static void test_an_event_reads_back(void)
{
	struct tg_event events[] = {
		{ 1, SAMPLE_TIME(1), TG_EVENT_STARTED, .detail = "a" },
		{ 2,
		  SAMPLE_TIME(2),
		  TG_EVENT_MUTE,
		  "",
		  sample.end.port,
		  sample.peer.port,
		  { 1, 2, 3 },
		  true,
		  true,
		  0,
		  0,
		  .detail = "b" },
		{ 3, SAMPLE_TIME(3), TG_EVENT_OTHER, "missed", .missed = 9 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
		json_auto_t *json = tg_event_json(&events[i]);
		json_auto_t *again = NULL;
		struct tg_event event;

		g_assert_true(tg_event_read(json, &event, why));
		g_assert_cmpint(event.kind, ==, events[i].kind);
		g_assert_true(event.ordered == events[i].ordered &&
			      event.missed == events[i].missed);
		again = tg_event_json(&event);
		g_assert_true(json_equal(json, again));
	}
}

static void test_a_status_reads_back(void)
{
	static struct tg_status status = { .plugin_version = "9",
					   .sm_state = TG_SM_STANDBY,
					   .other_sms = { { .priority = 1 }, { .priority = 2 } },
					   .other_sm_count = 2,
					   .summary.outcomes = { 1, 2, 3, 4, 5, 6 },
					   .summary.ports = { { 7, 8 }, { 9, 10 }, 11, 12 },
					   .summary.cables = { { 13 }, { 14 }, 15, 16 } },
				again;
	json_auto_t *json = NULL;

	tg_options_parse(&status.options, "trapguard.auto_release=1.1s trapguard.protect=a/1", NULL,
			 NULL);
	json = tg_status_json(&status);
	g_assert_true(tg_status_read(json, &again, why));
	g_assert_cmpmem(&again, sizeof(again), &status, sizeof(status));
}

/* Port N has N traps, in a scattered order. Port 5 is noisy, and comes again at the end. */
static void test_the_worst_are_kept(void)
{
	enum {
		PORTS = 10000
	};
	const uint64_t expected[] = { 5, 7, 9, PORTS - 1, PORTS - 2 };
	g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct tg_record));

	for (uint64_t i = 0; i <= PORTS; i++) {
		const uint64_t n = i == PORTS ? 5 : i * 7919 % PORTS;
		const struct tg_record row = { .end = { .port.id.guid = n,
							.traps = { 0, n, 0 },
							.chronic = n == 9,
							.state = n == 5 || n == 7 ? TG_NOISY :
										    TG_ACTIVE },
					       .admin.muted_until = n == 7 };

		tg_records_offer(rows, &row, G_N_ELEMENTS(expected));
		g_assert_cmpuint(rows->len, <=, 2 * G_N_ELEMENTS(expected) + 1);
	}
	tg_records_keep_worst(rows, G_N_ELEMENTS(expected));
	g_assert_cmpuint(rows->len, ==, G_N_ELEMENTS(expected));
	for (unsigned int i = 0; i < G_N_ELEMENTS(expected); i++)
		g_assert_cmpuint(g_array_index(rows, struct tg_record, i).end.port.id.guid, ==,
				 expected[i]);
}

static void test_one_of_two_rows_stands_for_the_cable(void)
{
	struct tg_record row = sample, other = sample;

	row.peer.tracked = true;
	for (row.peer.state = 0; row.peer.state < TG_STATES; row.peer.state++) {
		other.end = row.peer;
		other.peer = row.end;
		g_assert_true(tg_record_is_second(&row) != tg_record_is_second(&other));
		g_assert_true(tg_record_is_second(&row) == (row.peer.state >= row.end.state));
	}
	g_assert_false(tg_record_is_second(&sample));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/records/record", test_a_record_reads_back);
	g_test_add_func("/records/wrong-key", test_a_missing_or_wrong_key_is_named);
	g_test_add_func("/records/unknown", test_unknown_names_and_missing_counters_are_no_damage);
	g_test_add_func("/records/event", test_an_event_reads_back);
	g_test_add_func("/records/status", test_a_status_reads_back);
	g_test_add_func("/records/worst", test_the_worst_are_kept);
	g_test_add_func("/records/second-row", test_one_of_two_rows_stands_for_the_cable);
	return g_test_run();
}
