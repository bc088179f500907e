/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The inventory's text as it crosses the fabric, a page at a time. See docs/protocols.md. */
#ifndef SERVICE_INBAND_PAGES_H
#define SERVICE_INBAND_PAGES_H

#include <glib.h>

#include "service/inband/request.h"

#define TG_PAGE_SIZE (1u << 20)

/* One version of the text, at either side. Zeroed at first. */
struct tg_pages {
	uint32_t version;
	GString *text; /* NULL between transfers */
};

/* Appends the text, and returns its version. */
typedef uint32_t tg_text_source_fn(void *context, GString *text);

enum tg_page_result {
	TG_PAGE_WRONG,
	TG_PAGE_TAKEN,
	TG_PAGE_LAST, /* the text is whole */
};

void tg_pages_clear(struct tg_pages *pages);

/* Returns the answer's length. If that version is no longer kept, it is the present one's first. */
size_t tg_pages_write(struct tg_pages *pages, struct tg_page_request request,
		      tg_text_source_fn *source, void *context, uint8_t *bytes);

struct tg_page_request tg_pages_next(const struct tg_pages *pages);

/* Takes any bytes. */
enum tg_page_result tg_pages_read(struct tg_pages *pages, const uint8_t *bytes, size_t length);

#endif
