// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include <errno.h>
#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/unit/rmpp-wire.h"

#define DIRT 0xa5
#define WINDOW 64
#define ROOM (64 * 1024)

static const uint8_t zeros[IBRMPP_MAD_SIZE];

/* The end of ROOM bytes, where a page begins that cannot be read or written. */
static uint8_t *map_guarded(void)
{
	size_t page = sysconf(_SC_PAGESIZE);
	uint8_t *area =
		mmap(NULL, ROOM + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	g_assert_true(area != MAP_FAILED);
	g_assert_cmpint(mprotect(area + ROOM, page, PROT_NONE), ==, 0);
	return area + ROOM;
}

static uint8_t *source_end, *output;

static int cut(const uint8_t *message, size_t length, uint32_t number)
{
	memset(output, DIRT, IBRMPP_MAD_SIZE);
	return ibrmpp_segment(output, message, length, number);
}

static void check_segment(const uint8_t *message, size_t length, uint32_t number, uint32_t count)
{
	size_t header = header_of(message[AT_CLASS]), room = IBRMPP_MAD_SIZE - header;
	size_t offset = header + (number - 1) * room, data = MIN(room, length - offset);
	size_t pad = count * room - (length - header);
	bool first = number == 1, last = number == count;

	g_assert_cmpint(cut(message, length, number), ==, data);
	g_assert_cmpmem(output, AT_VERSION, message, AT_VERSION);
	g_assert_cmpuint(output[AT_VERSION], ==, 1);
	g_assert_cmpuint(output[AT_TYPE], ==, DATA);
	g_assert_cmpuint(output[AT_FLAGS] & FLAGS, ==, ACTIVE | first * FIRST | last * LAST);
	g_assert_cmpuint(output[AT_STATUS], ==, 0);
	g_assert_cmpuint(get32(output, AT_SEGMENT), ==, number);
	g_assert_cmpuint(get32(output, AT_LENGTH), ==,
			 last ? 220 - pad : first * (count * 220 - pad));
	g_assert_cmpmem(output + RMPP_END, header - RMPP_END, message + RMPP_END,
			header - RMPP_END);
	g_assert_cmpmem(output + header, data, message + offset, data);
	g_assert_cmpmem(output + header + data, room - data, zeros, room - data);
}

static void check_length(uint8_t class, size_t data, bool every_segment)
{
	size_t header = header_of(class), room = IBRMPP_MAD_SIZE - header, length = header + data;
	uint8_t *message = source_end - length, covered[64];
	uint32_t count = MAX(1, (data + room - 1) / room);

	memcpy(covered, message, header);
	fill_message(message, header, class, RESPONSE, 1);
	memset(message + AT_VERSION, 0xff, RMPP_END - AT_VERSION);
	g_assert_cmpint(ibrmpp_segment_count(message, length), ==, count);
	for (uint32_t number = count; number; number--)
		if (every_segment || number <= 2 || number >= count - 1)
			check_segment(message, length, number, count);
	g_assert_cmpint(cut(message, length, 0), ==, -ERANGE);
	g_assert_cmpint(cut(message, length, count + 1), ==, -ERANGE);
	memcpy(message, covered, header);
}

/* One class of each layout has all its segments checked, and the rest two at either end. */
static void every_length(gconstpointer data)
{
	uint8_t class = GPOINTER_TO_UINT(data);
	size_t longest = (3 * WINDOW + 2) * (IBRMPP_MAD_SIZE - header_of(class));

	fill_message(source_end - ROOM, ROOM, class, RESPONSE, 1);
	for (size_t length = 0; length <= longest; length++)
		check_length(class, length, class == SA || class == DEVICE || class == VENDOR);
}

/* The length at which a sender that copies whole payloads leaks 176 bytes of its heap. */
static void sa_message_of_0x118_bytes(void)
{
	uint8_t *message = source_end - 0x118;

	fill_message(message, 0x118, SA, RESPONSE, 1);
	g_assert_cmpint(ibrmpp_segment_count(message, 0x118), ==, 2);
	g_assert_cmpint(cut(message, 0x118, 1), ==, 200);
	g_assert_cmpint(cut(message, 0x118, 2), ==, 24);
	g_assert_cmpmem(output + 56, 24, message + 256, 24);
	g_assert_cmpmem(output + 80, 176, zeros, 176);
}

static void payload_lengths_seen_from_linux(void)
{
	uint8_t message[56 + 201];

	fill_message(message, sizeof(message), SA, RESPONSE, 1);
	cut(message, sizeof(message), 1);
	g_assert_cmpuint(get32(output, AT_LENGTH), ==, 241);
	cut(message, sizeof(message), 2);
	g_assert_cmpuint(get32(output, AT_LENGTH), ==, 21);
	g_assert_cmpint(cut(message, 56, 1), ==, 0);
	g_assert_cmpuint(get32(output, AT_LENGTH), ==, 20);
}

static void classes(void)
{
	uint8_t mad[IBRMPP_MAD_SIZE];

	for (unsigned int class = 0; class <= UINT8_MAX; class ++) {
		int header = header_of(class);

		fill_message(mad, sizeof(mad), class, RESPONSE, 1);
		g_assert_cmpint(ibrmpp_header_size(class), ==, header ? header : -EPROTONOSUPPORT);
		g_assert_cmpint(cut(mad, sizeof(mad), 1), ==,
				header ? 256 - header : -EPROTONOSUPPORT);
		g_assert_cmpint(!!ibrmpp_is_active(mad, sizeof(mad)), ==, !!header);
		mad[AT_FLAGS] = (uint8_t)~ACTIVE;
		g_assert_false(ibrmpp_is_active(mad, sizeof(mad)));
	}
}

static void impossible_lengths(void)
{
	uint8_t whole[56];

	fill_message(whole, sizeof(whole), SA, RESPONSE, 1);
	for (size_t length = 0; length < sizeof(whole); length++) {
		uint8_t *message = memcpy(source_end - length, whole, length);

		g_assert_cmpint(ibrmpp_segment_count(message, length), ==, -EINVAL);
		g_assert_cmpint(cut(message, length, 1), ==, -EINVAL);
		if (length <= AT_FLAGS)
			g_assert_false(ibrmpp_is_active(message, length));
	}
	g_assert_cmpint(ibrmpp_segment_count(whole, UINT32_MAX), ==, -EMSGSIZE);
	g_assert_cmpint(ibrmpp_segment_count(whole, SIZE_MAX), ==, -EMSGSIZE);
	g_assert_cmpint(cut(whole, sizeof(whole), UINT32_MAX), ==, -ERANGE);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	source_end = map_guarded();
	output = map_guarded() - IBRMPP_MAD_SIZE;
	g_test_add_func("/segmenter/sa-message-of-0x118-bytes", sa_message_of_0x118_bytes);
	g_test_add_func("/segmenter/payload-length", payload_lengths_seen_from_linux);
	g_test_add_func("/segmenter/classes", classes);
	g_test_add_func("/segmenter/impossible-lengths", impossible_lengths);
	for (unsigned int class = 0; class <= UINT8_MAX; class ++) {
		g_autofree char *path = g_strdup_printf("/segmenter/every-length/0x%02x", class);

		if (header_of(class))
			g_test_add_data_func(path, GUINT_TO_POINTER(class), every_length);
	}
	return g_test_run();
}
