/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The requests for the table and for a copy, and their answers' headers. See docs/protocols.md. */
#ifndef SERVICE_INBAND_REQUEST_H
#define SERVICE_INBAND_REQUEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cable/copy.h"
#include "rmpp/ibrmpp.h"

#define TG_INBAND_CLASS 0x30
#define TG_INBAND_OUI 0x001405 /* OpenIB */
#define TG_INBAND_GET 0x01
#define TG_INBAND_PORTS 0x7467 /* the attributes */
#define TG_INBAND_COPY 0x7468
#define TG_INBAND_INVENTORY 0x7469
#define TG_INBAND_VERSION 1
#define TG_INBAND_HEADERS 40 /* MAD, RMPP and vendor */

#define TG_SA_CLASS 0x03
#define TG_SA_VERSION 2

/*
 * TG_INBAND_OFF also comes from a port whose SM has stopped, or has only just started. It shows an
 * SM without the service only if the SA there answers next, which it does once its SM is up; and
 * only when that has happened this often, as the SM may have come up between the two answers.
 */
#define TG_INBAND_OFF_ROUNDS 2

/* The status of an answer. */
enum tg_inband_status {
	TG_INBAND_OK = 0,
	TG_INBAND_BUSY = 0x0001,
	TG_INBAND_BAD_VERSION = 0x0004,
	TG_INBAND_OFF = 0x000c, /* as Linux answers for a class that nobody serves */
	TG_INBAND_WRONG_KEY = 0x0100,
	TG_INBAND_NOT_MASTER = 0x0200,
	TG_INBAND_UNCHANGED = 0x0300,
	TG_INBAND_UNKNOWN_SM = 0x0400,
};

enum tg_inband_kind {
	TG_INBAND_JUNK, /* gets no answer */
	TG_INBAND_REQUEST,
	TG_INBAND_CONTROL, /* an ACK, STOP or ABORT of an answer */
};

/* What a standby has: 0 for nothing, or else as the master has told it. */
struct tg_digests {
	uint32_t head; /* of the version vector and the budget */
	uint32_t parts[TG_COPY_PARTS];
};

/* The inventory comes in pages. */
struct tg_page_request {
	uint32_t version; /* that the standby has begun */
	uint32_t offset;
};

struct tg_inband_request {
	uint64_t tid;
	uint64_t key;
	uint16_t attribute;
	uint8_t version;
	struct tg_digests digests; /* for a copy */
	struct tg_page_request page; /* for the inventory */
};

void tg_inband_make_request(uint8_t mad[IBRMPP_MAD_SIZE], uint64_t tid, uint64_t key);
void tg_inband_make_copy_request(uint8_t mad[IBRMPP_MAD_SIZE], uint64_t tid, uint64_t key,
				 const struct tg_digests *digests);

void tg_inband_make_page_request(uint8_t mad[IBRMPP_MAD_SIZE], uint64_t tid, uint64_t key,
				 struct tg_page_request page);

/* Takes any bytes. Of a control packet, only the TID means anything. */
enum tg_inband_kind tg_inband_parse_request(struct tg_inband_request *request, const uint8_t *mad,
					    size_t length);

/* In a time that says nothing of where they differ. */
bool tg_inband_same_key(uint64_t a, uint64_t b);

/* A table or a copy goes by RMPP, and any other answer as one plain MAD. */
void tg_inband_make_answer(uint8_t headers[TG_INBAND_HEADERS],
			   const struct tg_inband_request *request, enum tg_inband_status status);

/* The status, which may be any 16 bits, or -1 if this is no answer about that attribute. */
int tg_inband_parse_answer(const uint8_t *message, size_t length, uint16_t attribute);

/* A Get of the SA's ClassPortInfo, which takes no key, and the status of its answer, or -1. */
void tg_inband_make_sa_request(uint8_t mad[IBRMPP_MAD_SIZE], uint64_t tid);
int tg_inband_parse_sa_answer(const uint8_t *message, size_t length);

#endif
