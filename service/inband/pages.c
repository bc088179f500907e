// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/inband/pages.h"

#include <string.h>

#include "record/inventory.h"
#include "trap/wire.h"

enum offset {
	AT_VERSION = 0,
	AT_TOTAL = 4,
	AT_OFFSET = 8,
	AT_TEXT = 12,
};

void tg_pages_clear(struct tg_pages *pages)
{
	if (pages->text)
		g_string_free(pages->text, TRUE);
	*pages = (struct tg_pages){ 0 };
}

size_t tg_pages_write(struct tg_pages *pages, struct tg_page_request request,
		      tg_text_source_fn *source, void *context, uint8_t *bytes)
{
	size_t length;

	if (!pages->text || !request.offset || request.version != pages->version) {
		tg_pages_clear(pages);
		pages->text = g_string_new(NULL);
		pages->version = source(context, pages->text);
	}
	if (request.version != pages->version || request.offset > pages->text->len)
		request.offset = 0;
	length = MIN(pages->text->len - request.offset, TG_PAGE_SIZE);
	tg_put_be(bytes + AT_VERSION, 4, pages->version);
	tg_put_be(bytes + AT_TOTAL, 4, pages->text->len);
	tg_put_be(bytes + AT_OFFSET, 4, request.offset);
	memcpy(bytes + AT_TEXT, pages->text->str + request.offset, length);
	if (request.offset + length == pages->text->len)
		tg_pages_clear(pages);
	return AT_TEXT + length;
}

struct tg_page_request tg_pages_next(const struct tg_pages *pages)
{
	return (struct tg_page_request){ pages->version, pages->text ? pages->text->len : 0 };
}

enum tg_page_result tg_pages_read(struct tg_pages *pages, const uint8_t *bytes, size_t length)
{
	const uint32_t total = length > AT_TEXT ? tg_get_be(bytes + AT_TOTAL, 4) : 0;
	const uint32_t offset = total ? tg_get_be(bytes + AT_OFFSET, 4) : 0;

	if (total && !offset) {
		tg_pages_clear(pages);
		*pages = (struct tg_pages){ tg_get_be(bytes + AT_VERSION, 4), g_string_new(NULL) };
	}
	if (offset >= total || total > TG_INVENTORY_MOST_MIB << 20 || !pages->text ||
	    offset != pages->text->len || pages->version != tg_get_be(bytes + AT_VERSION, 4)) {
		tg_pages_clear(pages);
		return TG_PAGE_WRONG;
	}
	g_string_append_len(pages->text, (const char *)bytes + AT_TEXT,
			    (gssize)MIN(length - AT_TEXT, total - offset));
	return pages->text->len == total ? TG_PAGE_LAST : TG_PAGE_TAKEN;
}
