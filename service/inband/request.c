// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/inband/request.h"

#include <string.h>

#include "trap/wire.h"

#define GET_RESP (TG_INBAND_GET | 0x80)
#define CLASS_PORT_INFO 0x0001
#define RMPP_DATA 1
#define RMPP_ACTIVE 1

enum offset {
	AT_BASE_VERSION = 0,
	AT_CLASS = 1,
	AT_CLASS_VERSION = 2,
	AT_METHOD = 3,
	AT_STATUS = 4,
	AT_TID = 8,
	AT_ATTRIBUTE = 16,
	AT_RMPP_TYPE = 25,
	AT_RMPP_FLAGS = 26,
	AT_OUI = 37,
	AT_VERSION = 40,
	AT_KEY = 48,
	AT_HEAD_DIGEST = 56,
	AT_DIGESTS = 60,
	AT_PAGE_VERSION = 56,
	AT_PAGE_OFFSET = 60,
};

static void make_headers(uint8_t *mad, uint8_t method, uint64_t tid, uint16_t attribute)
{
	memset(mad, 0, TG_INBAND_HEADERS);
	mad[AT_BASE_VERSION] = 1;
	mad[AT_CLASS] = TG_INBAND_CLASS;
	mad[AT_CLASS_VERSION] = 1;
	mad[AT_METHOD] = method;
	tg_put_be(mad + AT_TID, 8, tid);
	tg_put_be(mad + AT_ATTRIBUTE, 2, attribute);
	tg_put_be(mad + AT_OUI, 3, TG_INBAND_OUI);
}

static bool is_ours(const uint8_t *mad, uint8_t method)
{
	return mad[AT_BASE_VERSION] == 1 && mad[AT_CLASS] == TG_INBAND_CLASS &&
	       mad[AT_CLASS_VERSION] == 1 && mad[AT_METHOD] == method &&
	       tg_get_be(mad + AT_OUI, 3) == TG_INBAND_OUI;
}

void tg_inband_make_request(uint8_t mad[IBRMPP_MAD_SIZE], uint64_t tid, uint64_t key)
{
	memset(mad, 0, IBRMPP_MAD_SIZE);
	make_headers(mad, TG_INBAND_GET, tid, TG_INBAND_PORTS);
	mad[AT_VERSION] = TG_INBAND_VERSION;
	tg_put_be(mad + AT_KEY, 8, key);
}

void tg_inband_make_copy_request(uint8_t mad[IBRMPP_MAD_SIZE], uint64_t tid, uint64_t key,
				 const struct tg_digests *digests)
{
	tg_inband_make_request(mad, tid, key);
	tg_put_be(mad + AT_ATTRIBUTE, 2, TG_INBAND_COPY);
	tg_put_be(mad + AT_HEAD_DIGEST, 4, digests->head);
	for (size_t i = 0; i < TG_COPY_PARTS; i++)
		tg_put_be(mad + AT_DIGESTS + 4 * i, 4, digests->parts[i]);
}

void tg_inband_make_page_request(uint8_t mad[IBRMPP_MAD_SIZE], uint64_t tid, uint64_t key,
				 struct tg_page_request page)
{
	tg_inband_make_request(mad, tid, key);
	tg_put_be(mad + AT_ATTRIBUTE, 2, TG_INBAND_INVENTORY);
	tg_put_be(mad + AT_PAGE_VERSION, 4, page.version);
	tg_put_be(mad + AT_PAGE_OFFSET, 4, page.offset);
}

enum tg_inband_kind tg_inband_parse_request(struct tg_inband_request *request, const uint8_t *mad,
					    size_t length)
{
	if (length != IBRMPP_MAD_SIZE || !is_ours(mad, TG_INBAND_GET))
		return TG_INBAND_JUNK;
	*request = (struct tg_inband_request){
		.tid = tg_get_be(mad + AT_TID, 8),
		.key = tg_get_be(mad + AT_KEY, 8),
		.attribute = tg_get_be(mad + AT_ATTRIBUTE, 2),
		.version = mad[AT_VERSION],
		.digests.head = tg_get_be(mad + AT_HEAD_DIGEST, 4),
		.page = { tg_get_be(mad + AT_PAGE_VERSION, 4), tg_get_be(mad + AT_PAGE_OFFSET, 4) },
	};
	for (size_t i = 0; i < TG_COPY_PARTS; i++)
		request->digests.parts[i] = tg_get_be(mad + AT_DIGESTS + 4 * i, 4);
	if (!(mad[AT_RMPP_FLAGS] & RMPP_ACTIVE))
		return TG_INBAND_REQUEST;
	/* Nothing is reassembled, so that nobody without the key can make us hold memory. */
	return mad[AT_RMPP_TYPE] == RMPP_DATA ? TG_INBAND_JUNK : TG_INBAND_CONTROL;
}

bool tg_inband_same_key(uint64_t a, uint64_t b)
{
	/* Or a 32-bit machine could stop after the first half. */
	volatile uint32_t difference = (uint32_t)(a ^ b) | (uint32_t)((a ^ b) >> 32);

	return !difference;
}

void tg_inband_make_answer(uint8_t headers[TG_INBAND_HEADERS],
			   const struct tg_inband_request *request, enum tg_inband_status status)
{
	make_headers(headers, GET_RESP, request->tid, request->attribute);
	tg_put_be(headers + AT_STATUS, 2, status);
	if (status == TG_INBAND_OK)
		headers[AT_RMPP_FLAGS] = RMPP_ACTIVE;
}

int tg_inband_parse_answer(const uint8_t *message, size_t length, uint16_t attribute)
{
	if (length < TG_INBAND_HEADERS || !is_ours(message, GET_RESP) ||
	    tg_get_be(message + AT_ATTRIBUTE, 2) != attribute)
		return -1;
	return (int)tg_get_be(message + AT_STATUS, 2);
}

void tg_inband_make_sa_request(uint8_t mad[IBRMPP_MAD_SIZE], uint64_t tid)
{
	memset(mad, 0, IBRMPP_MAD_SIZE);
	mad[AT_BASE_VERSION] = 1;
	mad[AT_CLASS] = TG_SA_CLASS;
	mad[AT_CLASS_VERSION] = TG_SA_VERSION;
	mad[AT_METHOD] = TG_INBAND_GET;
	tg_put_be(mad + AT_TID, 8, tid);
	tg_put_be(mad + AT_ATTRIBUTE, 2, CLASS_PORT_INFO);
}

int tg_inband_parse_sa_answer(const uint8_t *message, size_t length)
{
	if (length < TG_INBAND_HEADERS || message[AT_CLASS] != TG_SA_CLASS ||
	    message[AT_METHOD] != GET_RESP ||
	    tg_get_be(message + AT_ATTRIBUTE, 2) != CLASS_PORT_INFO)
		return -1;
	return (int)tg_get_be(message + AT_STATUS, 2);
}
