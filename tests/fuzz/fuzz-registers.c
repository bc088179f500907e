// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Two ports' queries to one device, which answers anything; and the judgement of what they read. */
#include <math.h>

#include "tests/fuzz/text.h"
#include "trap/bit-errors.h"
#include "trap/register-query.h"

#define QUERIES 2
#define OPEN_PORTS 12 /* the map has the other local ports already, as each costs time */
#define OTHER_PORT 200
#define MOST_REQUESTS (1 + OPEN_PORTS + 3) /* GeneralInfo, the map, and the figures */
#define HEAD_SIZE 12 /* the block, and the words that select a port and a page */
#define PLIB 0x500a
#define PPCNT 0x5008
#define PDDR 0x5031

struct asker {
	struct tg_register_query query;
	struct tg_register_request request;
	unsigned int requests;
	bool waiting, ended;
};

static void check_request(const struct tg_register_request *request)
{
	const uint8_t *words = request->data + 4;

	require(request->attribute == (request->modifier ? 0x51 : 0x17));
	require(!request->modifier || request->modifier == PLIB || request->modifier == PPCNT ||
		request->modifier == PDDR);
	require(!request->modifier || words[1]);
	require(!(words[4] & 0x80)); /* which would clear the counters */
	require(request->modifier != PDDR || words[7] == 3 || words[7] == 6);
}

/* Mostly about what was asked, as any other answer is only ignored. False for a refusal. */
static bool make_answer(uint8_t *answer, struct input *input,
			const struct tg_register_request *request)
{
	const uint8_t kind = next_byte(input);
	const bool fitting = kind & 1, only_port = fitting && request->modifier == PLIB;

	for (size_t i = 0; kind && !only_port && i < TG_VENDOR_DATA_SIZE; i++)
		answer[i] = next_byte(input);
	if (fitting)
		memcpy(answer, request->data, HEAD_SIZE);
	if (only_port)
		answer[7] = next_number(input);
	return kind;
}

/* Either asks or takes the answer, so that the other query may come between. */
static void step(struct asker *asker, struct tg_device *device, struct input *input)
{
	if (asker->waiting) {
		uint8_t answer[TG_VENDOR_DATA_SIZE] = { 0 };
		const bool answered = make_answer(answer, input, &asker->request);

		tg_register_query_answer(&asker->query, device, answered ? answer : NULL);
		asker->waiting = false;
	} else if (tg_register_query_next(&asker->query, device, &asker->request)) {
		check_request(&asker->request);
		asker->requests++;
		require(asker->requests <= MOST_REQUESTS);
		asker->waiting = true;
	} else {
		asker->ended = true;
	}
}

static void check_gauge(const struct tg_gauge *gauge)
{
	require(gauge->least <= gauge->most);
	require(tg_gauge_is_known(gauge) ||
		!memcmp(gauge, &(struct tg_gauge){ 0 }, sizeof(*gauge)));
}

static void check_figures(const struct tg_figures *figures)
{
	require_clean(figures->module.vendor, TG_MODULE_TEXT_SIZE);
	require_clean(figures->module.part, TG_MODULE_TEXT_SIZE);
	require_clean(figures->module.serial, TG_MODULE_TEXT_SIZE);
	check_gauge(&figures->module.temperature);
	check_gauge(&figures->module.received);
	check_gauge(&figures->module.sent);
	require(!figures->own_reason == !tg_link_down_reason(figures->own_reason));
	require(!figures->peer_reason == !tg_link_down_reason(figures->peer_reason));
}

static void check_ratio(struct tg_error_ratio ratio)
{
	require(isfinite(ratio.rate) && ratio.rate >= 0);
	require(!ratio.name || (ratio.limit > 0 && ratio.rate > ratio.limit));
}

static void judge(struct tg_bit_error_mark *mark, const struct tg_bit_errors *errors,
		  struct tg_training link, double max_ber)
{
	check_ratio(tg_bit_errors_judge(errors, link, max_ber));
	check_ratio(tg_bit_errors_follow(mark, errors, link, max_ber));
	/* The same reading again has no new errors. */
	require(!tg_bit_errors_follow(mark, errors, link, max_ber).name);
}

static void fill_map(uint8_t *port_map)
{
	memset(port_map + 1 + OPEN_PORTS, OTHER_PORT, TG_LOCAL_PORTS - 1 - OPEN_PORTS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input input = { data, size };
	const uint8_t choice = next_byte(&input);
	uint8_t port_map[TG_LOCAL_PORTS] = { 0 };
	struct tg_device device = { choice & 1 ? TG_DEVICE_WITH_REGISTERS : TG_DEVICE_UNASKED,
				    choice & 2 ? port_map : NULL };
	struct tg_training link = { .fec = choice >> 2 & 3 };
	struct asker askers[QUERIES] = { 0 };
	struct tg_bit_error_mark mark = { 0 };

	fill_map(port_map);
	link.width = 1 << next_byte(&input) % 8;
	link.speed = 1 << next_byte(&input) % 16;
	for (struct asker *asker = askers; asker < askers + QUERIES; asker++) {
		asker->query.wanted = next_byte(&input) & (TG_WANT_BIT_ERRORS | TG_WANT_MODULE);
		asker->query.port = next_number(&input);
		asker->query.lanes = next_number(&input);
	}
	while (!askers[0].ended || !askers[1].ended) {
		const uint8_t turn = next_byte(&input);

		step(&askers[askers[turn & 1].ended ^ (turn & 1)], &device, &input);
		if (turn != UINT8_MAX)
			continue;
		tg_device_forget(&device);
		fill_map(port_map);
		askers[0].requests = askers[1].requests = 0;
	}
	for (const struct asker *asker = askers; asker < askers + QUERIES; asker++) {
		check_figures(&asker->query.figures);
		judge(&mark, &asker->query.figures.errors, link, choice & 16 ? 1e-9 : 0);
	}
	return 0;
}
