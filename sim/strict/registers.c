// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/strict/registers.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#define GENERAL_INFO 0x17
#define ADDRESS_SPACE 0x50
#define ACCESS_REGISTER 0x51
#define DEVICE_ID_ADDRESS 0x0f010014
#define DEVICE_ID 0x257 /* mstreg asks for it first */
#define PLIB 0x500a
#define PPCNT 0x5008
#define PDDR 0x5031
#define AT_KEY 24
#define AT_BLOCK 32
#define AT_REGISTER 36
#define CONTENT_SIZE 212

enum page {
	BIT_ERRORS,
	MODULE,
	LINK_DOWN,
	PAGES,
};

enum form {
	NUMBER,
	TEXT,
	RATE,
	DEGREES,
};

struct tg_sim_registers {
	uint8_t pages[PAGES][CONTENT_SIZE];
};

/* Light is in microwatts. `count` fields in a row get the value. */
static const struct field {
	const char *key;
	enum page page;
	uint8_t offset, size, count;
	enum form form;
} fields[] = {
	{ "ms", BIT_ERRORS, 0x00, 8, 1, NUMBER },
	{ "symbol_errors", BIT_ERRORS, 0x10, 8, 1, NUMBER },
	{ "effective_errors", BIT_ERRORS, 0x7c, 8, 1, NUMBER },
	{ "raw_ber", BIT_ERRORS, 0x62, 2, 1, RATE },
	{ "effective_ber", BIT_ERRORS, 0x66, 2, 1, RATE },
	{ "symbol_ber", BIT_ERRORS, 0x6a, 2, 1, RATE },
	{ "vendor", MODULE, 0x14, 16, 1, TEXT },
	{ "part", MODULE, 0x24, 16, 1, TEXT },
	{ "serial", MODULE, 0x3c, 16, 1, TEXT },
	{ "celsius", MODULE, 0x4c, 2, 1, DEGREES },
	{ "celsius_high", MODULE, 0x80, 2, 1, DEGREES },
	{ "celsius_low", MODULE, 0x82, 2, 1, DEGREES },
	{ "rx", MODULE, 0x50, 2, 4, NUMBER },
	{ "rx3", MODULE, 0x56, 2, 1, NUMBER },
	{ "rx_high", MODULE, 0x88, 2, 1, NUMBER },
	{ "rx_low", MODULE, 0x8a, 2, 1, NUMBER },
	{ "tx", MODULE, 0x60, 2, 4, NUMBER },
	{ "tx_high", MODULE, 0x8c, 2, 1, NUMBER },
	{ "tx_low", MODULE, 0x8e, 2, 1, NUMBER },
	{ "reason", LINK_DOWN, 0x07, 1, 1, NUMBER },
	{ "peer_reason", LINK_DOWN, 0x0b, 1, 1, NUMBER },
};

static void put(uint8_t *at, unsigned int size, uint64_t value)
{
	const uint64_t wire = htobe64(value);

	memcpy(at, (const uint8_t *)&wire + sizeof(wire) - size, size);
}

static uint64_t encode(enum form form, const char *text)
{
	const char *exponent = strstr(text, "e-");

	if (form == RATE)
		return (exponent ? strtoul(exponent + 2, NULL, 10) : 0) << 8 |
		       (strtoul(text, NULL, 10) & 0x0f);
	return form == DEGREES ? (uint64_t)strtol(text, NULL, 10) * 256 : strtoull(text, NULL, 0);
}

static void set_field(struct tg_sim_registers *registers, const struct field *field,
		      const char *text)
{
	uint8_t *at = &registers->pages[field->page][field->offset];

	for (unsigned int i = 0; i < field->count; i++, at += field->size) {
		if (field->form != TEXT) {
			put(at, field->size, encode(field->form, text));
			continue;
		}
		memset(at, ' ', field->size);
		memcpy(at, text, strnlen(text, field->size));
	}
}

static bool set_word(struct tg_sim_registers *registers, const char *word)
{
	const size_t length = strcspn(word, "=");

	for (const struct field *field = fields;
	     word[length] && field < fields + G_N_ELEMENTS(fields); field++) {
		if (strlen(field->key) == length && !strncmp(word, field->key, length)) {
			set_field(registers, field, word + length + 1);
			return true;
		}
	}
	return !*word;
}

static struct tg_sim_registers *registers_of(struct tg_sim_port *port)
{
	static const char *const clean[] = { "ms=86400000", "raw_ber=1e-9", "effective_ber=15e-255",
					     "symbol_ber=15e-255" };

	if (port->registers)
		return port->registers;
	port->registers = g_new0(struct tg_sim_registers, 1);
	for (size_t i = 0; i < G_N_ELEMENTS(clean); i++)
		set_word(port->registers, clean[i]);
	return port->registers;
}

const char *tg_registers_set(struct tg_sim_port *port, const char *words)
{
	g_auto(GStrv) list = g_strsplit(words, " ", -1);

	for (char **word = list; *word; word++)
		if (!set_word(registers_of(port), *word))
			return "ibsim-rmpp(1) lists the words";
	return NULL;
}

/* A switch's local ports run backwards, so that a reader has to ask for the map. */
static struct tg_sim_port *port_in(struct tg_sim_port *arrival, const uint8_t *reg)
{
	struct tg_sim_node *node = arrival->node;
	const bool by_number = reg[2] >> 6 == 1;

	if (!node->is_switch)
		return reg[1] == 1 ? arrival : NULL;
	if (!reg[1] || reg[1] > node->port_count)
		return NULL;
	return &node->ports[by_number ? reg[1] : node->port_count + 1 - reg[1]];
}

/* Returns whether there is such a register. */
static bool read_register(struct tg_sim_port *port, uint32_t id, uint8_t *reg)
{
	const enum page page = id == PPCNT && (reg[3] & 0x3f) == 0x16 ? BIT_ERRORS :
			       id == PDDR && reg[7] == 3	      ? MODULE :
			       id == PDDR && reg[7] == 6	      ? LINK_DOWN :
									PAGES;

	if (id == PLIB)
		put(reg + 2, 2, port->number);
	if (page == PAGES)
		return id == PLIB;
	memcpy(reg + 8, registers_of(port)->pages[page], CONTENT_SIZE);
	if (id == PPCNT && reg[4] & 0x80) {
		port->node->vendor_writes++;
		memset(port->registers->pages[page], 0, CONTENT_SIZE);
	}
	return true;
}

/* Returns the status. */
static uint16_t fill(struct tg_sim_port *arrival, const struct tg_datagram *request, uint8_t *mad)
{
	struct tg_sim_port *port = port_in(arrival, mad + AT_REGISTER);

	if (!arrival->node->has_registers)
		return UMAD_STATUS_ATTR_NOT_SUPPORTED;
	if (request->mad.header.method != UMAD_METHOD_GET)
		return UMAD_STATUS_METHOD_NOT_SUPPORTED;
	if (tg_attribute(request) == GENERAL_INFO)
		put(mad + 160, 4, 1 << 20);
	else if (tg_attribute(request) == ADDRESS_SPACE)
		put(mad + 32, 4, tg_modifier(request) == DEVICE_ID_ADDRESS ? DEVICE_ID : 0);
	else if (tg_attribute(request) != ACCESS_REGISTER)
		return UMAD_STATUS_ATTR_NOT_SUPPORTED;
	else if (!port || !read_register(port, tg_modifier(request), mad + AT_REGISTER))
		return UMAD_STATUS_INVALID_ATTR_VALUE;
	else if (mad[AT_BLOCK] || mad[AT_BLOCK + 1]) /* Every figure is in the first block. */
		memset(mad + AT_REGISTER, 0, sizeof(request->mad) - AT_REGISTER);
	return 0;
}

bool tg_registers_answer(struct tg_sim_port *arrival, const struct tg_datagram *request,
			 struct tg_datagram *answer)
{
	const struct umad_hdr returned = answer->mad.header;
	struct tg_sim_node *node = arrival->node;
	uint8_t *mad = (uint8_t *)&answer->mad;
	uint64_t key;

	answer->mad = request->mad;
	answer->mad.header.tid = returned.tid;
	answer->mad.header.method = UMAD_METHOD_GET_RESP;
	node->vendor_requests++;
	node->vendor_writes += request->mad.header.method != UMAD_METHOD_GET;
	memcpy(&key, mad + AT_KEY, sizeof(key));
	if (node->vs_key && be64toh(key) != node->vs_key)
		return false;
	answer->mad.header.status = htobe16(fill(arrival, request, mad));
	return true;
}
