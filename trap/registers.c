// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/registers.h"

#include <glib.h>
#include <string.h>

#include "trap/text.h"
#include "trap/wire.h"

#define GENERAL_INFO 0x17
#define ACCESS_REGISTER 0x51
#define PHYSICAL_LAYER_GROUP 0x16
#define IN_MICROWATTS 0x20 /* in the first byte of PDDR's second word */
#define USUAL_LANES 4
#define MOST_LANES 8
#define NO_ERROR_MAGNITUDE 100 /* firmware gives 15e-255 */

enum offset {
	AT_CAPABILITIES = 160 - TG_VENDOR_DATA_AT, /* in GeneralInfo */
	AT_REGISTER = 4,
	AT_LOCAL_PORT = AT_REGISTER + 1,
	AT_MAPPED_PORT = AT_REGISTER + 2,
	AT_GROUP = AT_REGISTER + 3,
	AT_UNIT = AT_REGISTER + 4,
	AT_PAGE = AT_REGISTER + 7,
	AT_CONTENT = AT_REGISTER + 8,
};

static const struct {
	uint16_t id;
	uint8_t page;
} registers[] = { [TG_PORT_MAP] = { 0x500a, 0 },
		  [TG_BIT_ERRORS] = { 0x5008, 0 },
		  [TG_MODULE_INFO] = { 0x5031, 3 },
		  [TG_LINK_DOWN_INFO] = { 0x5031, 6 } };

void tg_register_ask(struct tg_register_request *request, enum tg_register which,
		     uint8_t local_port)
{
	*request = (struct tg_register_request){ which ? ACCESS_REGISTER : GENERAL_INFO,
						 .modifier = registers[which].id };
	request->data[AT_LOCAL_PORT] = which ? local_port : 0;
	request->data[AT_GROUP] = which == TG_BIT_ERRORS ? PHYSICAL_LAYER_GROUP : 0;
	request->data[AT_UNIT] = which == TG_MODULE_INFO ? IN_MICROWATTS : 0;
	request->data[AT_PAGE] = registers[which].page;
}

bool tg_registers_are_supported(const uint8_t *general_info)
{
	return tg_get_be(general_info + AT_CAPABILITIES, 4) >> 20 & 1;
}

uint8_t tg_register_mapped_port(const uint8_t *port_map, uint8_t local_port)
{
	const uint64_t port = tg_get_be(port_map + AT_MAPPED_PORT, 2) & 0x3ff;

	return port_map[AT_LOCAL_PORT] == local_port && port < UINT8_MAX ? port : 0;
}

/* A coefficient, times ten to the minus a magnitude. */
static double rate_at(const uint8_t *word)
{
	double divisor = 1;

	for (unsigned int magnitude = word[2]; magnitude; magnitude--)
		divisor *= 10;
	return word[2] < NO_ERROR_MAGNITUDE ? (word[3] & 0x0f) / divisor : 0;
}

static struct tg_bit_errors decode_errors(const uint8_t *content)
{
	return (struct tg_bit_errors){
		.age = CLAMP(tg_get_be(content, 8), 1, UINT32_MAX * UINT64_C(1000)) * TG_MSEC,
		.symbol_errors = tg_get_be(content + 0x10, 8),
		.effective_errors = tg_get_be(content + 0x7c, 8),
		.raw_rate = rate_at(content + 0x60),
		.effective_rate = rate_at(content + 0x64),
		.symbol_rate = rate_at(content + 0x68),
	};
}

static void decode_text(char text[TG_MODULE_TEXT_SIZE], const uint8_t *field)
{
	char raw[TG_MODULE_TEXT_SIZE] = "";

	memcpy(raw, field, TG_MODULE_TEXT_SIZE - 1);
	tg_text_clean(text, TG_MODULE_TEXT_SIZE, g_strstrip(raw));
}

static int32_t degrees_at(const uint8_t *field)
{
	return (int16_t)tg_get_be(field, 2) / 256;
}

static struct tg_gauge decode_power(const uint8_t *powers, unsigned int lanes,
				    const uint8_t *limits)
{
	struct tg_gauge gauge = { INT32_MAX, 0, (int32_t)tg_get_be(limits + 2, 2),
				  (int32_t)tg_get_be(limits, 2) };

	for (size_t lane = 0; lane < MIN(lanes ?: USUAL_LANES, MOST_LANES); lane++) {
		const int32_t power = (int32_t)tg_get_be(powers + 2 * lane, 2);

		gauge.least = MIN(gauge.least, power);
		gauge.most = MAX(gauge.most, power);
	}
	return tg_gauge_is_known(&gauge) ? gauge : (struct tg_gauge){ 0 };
}

/* Whole dBm are too coarse to judge by, so light counts only if it comes in microwatts. */
static struct tg_module decode_module(const uint8_t *content, unsigned int lanes, bool microwatts)
{
	const struct tg_gauge temperature = { degrees_at(content + 0x4c),
					      degrees_at(content + 0x4c),
					      degrees_at(content + 0x82),
					      degrees_at(content + 0x80) };
	struct tg_module module = { 0 };

	decode_text(module.vendor, content + 0x14);
	decode_text(module.part, content + 0x24);
	decode_text(module.serial, content + 0x3c);
	if (tg_gauge_is_known(&temperature))
		module.temperature = temperature;
	if (microwatts) {
		module.received = decode_power(content + 0x50, lanes, content + 0x88);
		module.sent = decode_power(content + 0x60, lanes, content + 0x8c);
	}
	return module;
}

void tg_register_decode(struct tg_figures *figures, enum tg_register which, uint8_t local_port,
			unsigned int lanes, const uint8_t *answer)
{
	const uint8_t *content = answer + AT_CONTENT;

	if (answer[AT_LOCAL_PORT] != local_port)
		return;
	if (which == TG_BIT_ERRORS && (answer[AT_GROUP] & 0x3f) == PHYSICAL_LAYER_GROUP)
		figures->errors = decode_errors(content);
	if (answer[AT_PAGE] != registers[which].page)
		return;
	if (which == TG_MODULE_INFO)
		figures->module = decode_module(content, lanes, answer[AT_UNIT] & IN_MICROWATTS);
	if (which == TG_LINK_DOWN_INFO) {
		figures->own_reason = content[0x07];
		figures->peer_reason = content[0x0b];
	}
}

const char *tg_link_down_reason(uint8_t reason)
{
	static const struct {
		uint8_t first, last;
		const char *text;
	} reasons[] = {
		{ 2, 2, "a high bit error rate" },
		{ 3, 4, "a loss of lock or alignment" },
		{ 5, 5, "a loss of FEC synchronisation" },
		{ 6, 14, "errors on the link" },
		{ 15, 18, "a command" },
		{ 20, 21, "a signal from the other end" },
		{ 22, 22, "a command" },
		{ 23, 23, "an unplugged cable" },
		{ 24, 24, "a module that could not be read" },
		{ 25, 25, "an overheated module" },
		{ 26, 27, "the module's need of power" },
		{ 28, 30, "a high bit error rate" },
		{ 32, 37, "the other end being switched off or reset" },
		{ 43, 43, "errors on the link" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++)
		if (reasons[i].first <= reason && reason <= reasons[i].last)
			return reasons[i].text;
	return reason ? "an unknown cause" : NULL;
}
