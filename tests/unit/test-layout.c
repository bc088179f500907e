// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Flat rows between an earlier and a later table of the same struct, in both encodings. */
#include <glib.h>

#include "record/layout.h"
#include "trap/time.h"
#include "trap/text.h"

#define THING(...) TG_FIELD(struct thing, __VA_ARGS__)

struct part {
	tg_time since;
	char note[16];
};

struct thing {
	uint64_t guid;
	uint32_t set;
	uint8_t small;
	unsigned int choice;
	uint64_t counts[3];
	struct part parts[3];
};

static TG_DEFINE_NAMES(early_name, "a", "c");

/* The new name has come between the others. */
static TG_DEFINE_NAMES(late_name, "a", "b", "c");

static const struct tg_field part_fields[] = {
	TG_FIELD(struct part, "since", TIME, since),
	TG_FIELD(struct part, "note", TEXT, note),
	{ 0 },
};

static const struct tg_field early_fields[] = {
	THING("set", SET, set, 0, early_name),
	THING("counts", COUNTS, counts, 0, early_name),
	{ 0 },
};

static const struct tg_field late_fields[] = {
	THING("guid", GUID, guid),
	THING("set", SET, set, 0, late_name),
	THING("small", COUNT, small),
	THING("choice", CHOICE, choice, 0, late_name),
	THING("counts", COUNTS, counts, 0, late_name),
	THING("parts", OBJECTS, parts[0], 0, late_name, part_fields),
	{ 0 },
};

static const struct tg_fixed fixed[] = {
	TG_FIXED("set.", "a c", TG_PACK_BITS),
	TG_FIXED("counts.", "a c"),
	{ 0 },
};

static const struct thing late_thing = {
	UINT64_MAX, 6, 255, 2, { 1, 2, 3 }, { [1] = { 5 * TG_SEC, "x=\u00e9" } },
};

static const struct tg_layout *early, *late;
static char row[256];
static size_t length;

static void write_row(const struct tg_layout *layout, bool tabs, const struct thing *thing)
{
	struct tg_codec codec = { .out = memset(row, 0, sizeof(row)),
				  .length = sizeof(row),
				  .tabs = tabs };

	tg_layout_walk(layout, &codec, (void *)thing);
	g_assert_false(codec.failed);
	length = codec.at;
}

static bool read_row(const struct tg_layout *layout, bool tabs, struct thing *thing)
{
	struct tg_codec codec = { .in = (uint8_t *)row, .length = length, .tabs = tabs };

	tg_layout_walk(layout, &codec, memset(thing, 0, sizeof(*thing)));
	return !codec.failed;
}

static void check_read(const struct tg_layout *layout, bool tabs, const struct thing *expected)
{
	struct thing thing;

	g_assert_true(read_row(layout, tabs, &thing));
	g_assert_cmpmem(&thing, sizeof(thing), expected, sizeof(thing));
}

static void test_new_fields_read_back(gconstpointer tabs)
{
	write_row(late, tabs, &late_thing);
	check_read(late, tabs, &late_thing);
}

static void test_new_fields_move_no_other(gconstpointer tabs)
{
	static const struct thing known = { .set = 2, .counts = { 1, 3 } };
	static const struct thing widened = { .set = 4, .counts = { 1, 0, 3 } };

	write_row(late, tabs, &late_thing);
	check_read(early, tabs, &known);
	write_row(early, tabs, &known);
	check_read(late, tabs, &widened);
}

static void test_only_what_is_set_has_a_key(void)
{
	write_row(late, true, &(struct thing){ .choice = 1, .counts = { 1, 0, 3 } });
	g_assert_cmpstr(row, ==, "\t0\t1\t3\tchoice=b");
	write_row(late, true, &(struct thing){ .parts[2].since = TG_SEC });
	g_assert_cmpstr(row, ==, "\t0\t0\t0\tparts.c.since=1000");
}

static bool reads(const char *text)
{
	struct thing thing;

	length = g_strlcpy(row, text, sizeof(row));
	return read_row(late, true, &thing);
}

static void test_what_is_unknown_is_no_damage(void)
{
	g_assert_true(reads("\t255\t0\t0\tchoice=z\tset.z=1\tz=any text"));
	g_assert_false(reads("\t0\t0\t0\tsmall=256"));
	g_assert_false(reads("\t0\t0\t0\tsmall="));
	g_assert_false(reads("\t0\t0\t0\t7"));
	g_assert_false(reads("\t0\t0\t18446744073709551616"));
	g_assert_false(reads("\t0\t0\ta"));
	g_assert_false(reads("\t0\t0"));
}

static void test_a_row_never_passes_its_room(void)
{
	struct tg_codec codec = { .out = memset(row, 0, sizeof(row)), .length = 20 };

	tg_layout_walk(late, &codec, (void *)&late_thing);
	g_assert_true(codec.failed && codec.at <= 20 && !row[20]);
}

int main(int argc, char **argv)
{
	static struct tg_layout layouts[2];

	g_test_init(&argc, &argv, NULL);
	early = tg_layout_get(&layouts[0], early_fields, fixed);
	late = tg_layout_get(&layouts[1], late_fields, fixed);
	g_test_add_data_func("/layout/binary/read-back", NULL, test_new_fields_read_back);
	g_test_add_data_func("/layout/tabs/read-back", "", test_new_fields_read_back);
	g_test_add_data_func("/layout/binary/no-move", NULL, test_new_fields_move_no_other);
	g_test_add_data_func("/layout/tabs/no-move", "", test_new_fields_move_no_other);
	g_test_add_func("/layout/only-what-is-set", test_only_what_is_set_has_a_key);
	g_test_add_func("/layout/unknown", test_what_is_unknown_is_no_damage);
	g_test_add_func("/layout/room", test_a_row_never_passes_its_room);
	return g_test_run();
}
