// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/vendor.h"

#include <malloc.h>

#define TAIL_OFFSET(field) (offsetof(osm_vendor_t, field) - offsetof(osm_vendor_t, mtbl))

_Static_assert(TAIL_OFFSET(umad_port) == offsetof(struct tg_vendor_tail, umad_port) &&
		       TAIL_OFFSET(cb_mutex) == offsetof(struct tg_vendor_tail, cb_mutex) &&
		       TAIL_OFFSET(match_tbl_mutex) ==
			       offsetof(struct tg_vendor_tail, match_tbl_mutex),
	       "osm_vendor_t has changed");

/* An allocator may round up by a quarter, and the two sizes differ by more than that. */
struct tg_vendor_tail *tg_vendor_tail(osm_vendor_t *vendor)
{
	static const size_t devices[] = { 32, 128 };
	const size_t allocated = malloc_usable_size(vendor);

	for (size_t i = 0; i < sizeof(devices) / sizeof(*devices); i++) {
		const size_t names = devices[i] * UMAD_CA_NAME_LEN;
		const size_t size = sizeof(*vendor) - sizeof(vendor->ca_names) + names;

		if (size <= allocated && allocated <= size + size / 4)
			return (void *)((char *)vendor + offsetof(osm_vendor_t, ca_names) + names);
	}
	return NULL;
}
