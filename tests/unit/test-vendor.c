// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* osm_vendor_t as OpenSM allocates it, whichever rdma-core it was built with. */
#include <glib.h>

#include "plugin/osm/vendor.h"

#define NAMES_AT offsetof(osm_vendor_t, ca_names)
#define TAIL_SIZE (sizeof(osm_vendor_t) - offsetof(osm_vendor_t, mtbl))

static ptrdiff_t tail_offset(size_t devices)
{
	g_autofree char *vendor = g_malloc0(NAMES_AT + devices * UMAD_CA_NAME_LEN + TAIL_SIZE);
	const char *tail = (char *)tg_vendor_tail((osm_vendor_t *)(void *)vendor);

	return tail ? tail - vendor : -1;
}

static void test_sizes(void)
{
	g_assert_cmpint(tail_offset(UMAD_MAX_DEVICES), ==, offsetof(osm_vendor_t, mtbl));
	g_assert_cmpint(tail_offset(32), ==, NAMES_AT + 640);
	g_assert_cmpint(tail_offset(128), ==, NAMES_AT + 2560);
	g_assert_cmpint(tail_offset(20), ==, -1);
	g_assert_cmpint(tail_offset(64), ==, -1);
	g_assert_cmpint(tail_offset(256), ==, -1);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/vendor/sizes", test_sizes);
	return g_test_run();
}
