/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * NVIDIA's access registers on the wire: what a port and its module say of themselves. Only Gets
 * are made, and never with the bit that clears.
 */
#ifndef TRAP_REGISTERS_H
#define TRAP_REGISTERS_H

#include <stdbool.h>
#include <stdint.h>

#include "trap/time.h"

#define TG_NVIDIA 0x0002c9 /* no other vendor's device may be asked */
#define TG_VENDOR_CLASS 0x0a
#define TG_VENDOR_DATA_AT 32 /* in the MAD, after the VS key */
#define TG_VENDOR_DATA_SIZE 192 /* as far as we read */
#define TG_MODULE_TEXT_SIZE 17

enum tg_register {
	TG_GENERAL_INFO, /* no register, but the attribute that says whether there are any */
	TG_PORT_MAP, /* PLIB */
	TG_BIT_ERRORS, /* PPCNT */
	TG_MODULE_INFO, /* this and the next are pages of PDDR */
	TG_LINK_DOWN_INFO,
};

struct tg_register_request {
	uint16_t attribute;
	uint32_t modifier;
	uint8_t data[TG_VENDOR_DATA_SIZE];
};

/* Since the counters were cleared. A rate is 0 if no error was seen. */
struct tg_bit_errors {
	tg_time age; /* 0 if they were not read */
	uint64_t symbol_errors, effective_errors;
	double raw_rate, effective_rate, symbol_rate;
};

/* What the lanes measure, and the module's own alarm limits. All zero if it has none. */
struct tg_gauge {
	int32_t least, most, low_limit, high_limit;
};

/* The texts are safe to print, and empty if no module was read. */
struct tg_module {
	char vendor[TG_MODULE_TEXT_SIZE], part[TG_MODULE_TEXT_SIZE], serial[TG_MODULE_TEXT_SIZE];
	struct tg_gauge temperature; /* degrees Celsius */
	struct tg_gauge received, sent; /* microwatts */
};

struct tg_figures {
	struct tg_bit_errors errors;
	struct tg_module module;
	uint8_t own_reason, peer_reason; /* why the link last went down, or 0 */
};

static inline bool tg_gauge_is_known(const struct tg_gauge *gauge)
{
	return gauge->high_limit > gauge->low_limit;
}

static inline bool tg_gauge_is_beyond(const struct tg_gauge *gauge)
{
	return tg_gauge_is_known(gauge) &&
	       (gauge->least < gauge->low_limit || gauge->most > gauge->high_limit);
}

void tg_register_ask(struct tg_register_request *request, enum tg_register which,
		     uint8_t local_port);

/* These take TG_VENDOR_DATA_SIZE bytes of an answer. */
bool tg_registers_are_supported(const uint8_t *general_info);

/* The InfiniBand port of that local port, or 0. */
uint8_t tg_register_mapped_port(const uint8_t *port_map, uint8_t local_port);

/* An answer about another port or page changes nothing. `lanes` is the link's width, or 0. */
void tg_register_decode(struct tg_figures *figures, enum tg_register which, uint8_t local_port,
			unsigned int lanes, const uint8_t *answer);

/* Such as "the cable was unplugged"; NULL for none. */
const char *tg_link_down_reason(uint8_t reason);

#endif
