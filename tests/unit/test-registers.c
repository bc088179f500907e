// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* NVIDIA's registers: what is asked, what the answers say, and how bit error rates are judged. */
#include <string.h>

#include "trap/bit-errors.h"
#include "trap/register-query.h"

#define LOCAL 7
/* The offsets are those of the MAD, where a register begins at 36, and its content 8 later. */
#define IN_MAD(data, offset) (&(data)[(offset)-32])
#define WORDS(data) IN_MAD(data, 36)
#define CONTENT(data, offset) (IN_MAD(data, 44) + (offset))
#define DAY (24 * TG_HOUR)

#define assert_rate(rate, expected) \
	g_assert_cmpfloat(ABS((rate) - (expected)), <=, (expected) / 1000)
#define assert_gauge(gauge, ...) \
	g_assert_cmpmem(&(gauge), sizeof(gauge), (&(struct tg_gauge){ __VA_ARGS__ }), sizeof(gauge))

static void put(uint8_t *at, unsigned int size, uint64_t value)
{
	for (; size--; value >>= 8)
		at[size] = value;
}

static struct tg_register_request asked(enum tg_register which)
{
	struct tg_register_request request;

	tg_register_ask(&request, which, LOCAL);
	return request;
}

static struct tg_figures decoded(enum tg_register which, unsigned int lanes, const uint8_t *answer)
{
	struct tg_figures figures = { 0 };

	tg_register_decode(&figures, which, LOCAL, lanes, answer);
	return figures;
}

static void test_requests(void)
{
	static const struct {
		enum tg_register which;
		uint16_t attribute, modifier;
		uint64_t words;
	} cases[] = {
		{ TG_GENERAL_INFO, 0x17, 0, 0 },
		{ TG_PORT_MAP, 0x51, 0x500a, 0x0007000000000000 },
		{ TG_BIT_ERRORS, 0x51, 0x5008, 0x0007001600000000 },
		{ TG_MODULE_INFO, 0x51, 0x5031, 0x0007000020000003 },
		{ TG_LINK_DOWN_INFO, 0x51, 0x5031, 0x0007000000000006 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		const struct tg_register_request request = asked(cases[i].which);
		uint8_t data[TG_VENDOR_DATA_SIZE] = { 0 };

		put(WORDS(data), 8, cases[i].words);
		g_assert_cmphex(request.attribute, ==, cases[i].attribute);
		g_assert_cmphex(request.modifier, ==, cases[i].modifier);
		g_assert_cmpmem(request.data, sizeof(request.data), data, sizeof(data));
	}
}

static void test_bit_errors(void)
{
	struct tg_register_request answer = asked(TG_BIT_ERRORS);
	struct tg_bit_errors errors;

	put(CONTENT(answer.data, 0x00), 8, 86400000);
	put(CONTENT(answer.data, 0x10), 8, 0x100000002);
	put(CONTENT(answer.data, 0x60), 4, 0x0603);
	put(CONTENT(answer.data, 0x64), 4, 0xffff08f5); /* the other bits are not the rate's */
	put(CONTENT(answer.data, 0x68), 4, 0xff0f); /* no error seen */
	put(CONTENT(answer.data, 0x7c), 8, 0x300000004);
	errors = decoded(TG_BIT_ERRORS, 4, answer.data).errors;
	g_assert_cmpint(errors.age, ==, DAY);
	g_assert_cmphex(errors.symbol_errors, ==, 0x100000002);
	g_assert_cmphex(errors.effective_errors, ==, 0x300000004);
	assert_rate(errors.raw_rate, 3e-6);
	assert_rate(errors.effective_rate, 5e-8);
	g_assert_cmpfloat(errors.symbol_rate, ==, 0);

	/* Counters that were cleared just now have still been read. */
	put(CONTENT(answer.data, 0x00), 8, 0);
	g_assert_cmpint(decoded(TG_BIT_ERRORS, 4, answer.data).errors.age, ==, TG_MSEC);
}

static struct tg_register_request optical_module(void)
{
	struct tg_register_request answer = asked(TG_MODULE_INFO);

	g_strlcpy((char *)CONTENT(answer.data, 0x14), "NVIDIA          MMA4Z00-NS\33[2J", 32);
	g_strlcpy((char *)CONTENT(answer.data, 0x3c), "MT2245FT01234567", 17);
	put(CONTENT(answer.data, 0x4c), 4, 0x3780ffff);
	put(CONTENT(answer.data, 0x50), 8, 0x038403e8032000c8); /* 900, 1000, 800 and 200 */
	put(CONTENT(answer.data, 0x60), 8, 0x04b004b0051404b0); /* 1200, but one has 1300 */
	put(CONTENT(answer.data, 0x80), 4, 0x5000fb00);
	put(CONTENT(answer.data, 0x88), 4, 3000 << 16 | 250);
	put(CONTENT(answer.data, 0x8c), 4, 3500 << 16 | 300);
	return answer;
}

static void test_module(void)
{
	const struct tg_register_request answer = optical_module();
	const struct tg_module module = decoded(TG_MODULE_INFO, 4, answer.data).module;

	g_assert_cmpstr(module.vendor, ==, "NVIDIA");
	g_assert_cmpstr(module.part, ==, "MMA4Z00-NS?[2J");
	g_assert_cmpstr(module.serial, ==, "MT2245FT01234567");
	assert_gauge(module.temperature, 55, 55, -5, 80);
	assert_gauge(module.received, 200, 1000, 250, 3000);
	assert_gauge(module.sent, 1200, 1300, 300, 3500);
	g_assert_true(tg_gauge_is_beyond(&module.received));
	g_assert_false(tg_gauge_is_beyond(&module.sent));
}

static void test_light_that_does_not_count(void)
{
	struct tg_register_request answer = optical_module();
	struct tg_module module = decoded(TG_MODULE_INFO, 2, answer.data).module;

	/* A split port has only the first two lanes. */
	assert_gauge(module.received, 900, 1000, 250, 3000);

	/* This firmware answers in dBm. */
	WORDS(answer.data)[4] = 0;
	module = decoded(TG_MODULE_INFO, 4, answer.data).module;
	assert_gauge(module.received, 0);
	assert_gauge(module.temperature, 55, 55, -5, 80);

	/* Passive copper has only zeros. */
	answer = asked(TG_MODULE_INFO);
	module = decoded(TG_MODULE_INFO, 4, answer.data).module;
	assert_gauge(module.received, 0);
	g_assert_false(tg_gauge_is_known(&module.temperature));
}

static void test_link_down(void)
{
	struct tg_register_request answer = asked(TG_LINK_DOWN_INFO);
	struct tg_figures figures;

	put(CONTENT(answer.data, 0x04), 4, 23);
	put(CONTENT(answer.data, 0x08), 4, 2);
	figures = decoded(TG_LINK_DOWN_INFO, 4, answer.data);
	g_assert_cmpstr(tg_link_down_reason(figures.own_reason), ==, "an unplugged cable");
	g_assert_cmpstr(tg_link_down_reason(figures.peer_reason), ==, "a high bit error rate");
	g_assert_cmpstr(tg_link_down_reason(5), ==, "a loss of FEC synchronisation");
	g_assert_cmpstr(tg_link_down_reason(25), ==, "an overheated module");
	g_assert_cmpstr(tg_link_down_reason(200), ==, "an unknown cause");
	g_assert_null(tg_link_down_reason(0));
}

static void test_answers_about_something_else(void)
{
	struct tg_register_request answer = optical_module();

	WORDS(answer.data)[1] = LOCAL + 1;
	g_assert_cmpstr(decoded(TG_MODULE_INFO, 4, answer.data).module.serial, ==, "");
	answer = optical_module();
	WORDS(answer.data)[7] = 6;
	g_assert_cmpstr(decoded(TG_MODULE_INFO, 4, answer.data).module.serial, ==, "");
	answer = asked(TG_BIT_ERRORS);
	WORDS(answer.data)[3] = 0x12;
	g_assert_cmpint(decoded(TG_BIT_ERRORS, 4, answer.data).errors.age, ==, 0);
}

/* Local port n is port 5 - n, and there are four. Lists each register's last byte and its port. */
static void assert_asks(struct tg_device *device, uint8_t port, uint8_t wanted, uint32_t abilities,
			const char *expected)
{
	g_autoptr(GString) list = g_string_new(NULL);
	struct tg_register_query query = { wanted, .port = port };
	struct tg_register_request request;

	while (tg_register_query_next(&query, device, &request)) {
		const uint8_t local = WORDS(request.data)[1];

		if (local <= 4)
			g_string_append_printf(list, "%02x/%u ", request.modifier & 0xff, local);
		put(IN_MAD(request.data, 160), 4, abilities);
		if (request.modifier == 0x500a)
			put(WORDS(request.data) + 2, 2, 5 - local);
		tg_register_query_answer(&query, device, local <= 4 ? request.data : NULL);
	}
	g_assert_cmpstr(g_strchomp(list->str), ==, expected);
}

static void test_order_of_queries(void)
{
	const uint32_t able = 1 << 20;
	uint8_t map[TG_LOCAL_PORTS] = { 0 };
	struct tg_device leaf = { .port_map = map }, adapter = { 0 }, old = { 0 };

	assert_asks(&leaf, 2, TG_WANT_BIT_ERRORS, able, "00/0 0a/2 0a/3 08/3");
	assert_asks(&leaf, 3, TG_WANT_MODULE, able, "31/2 31/2");
	assert_asks(&leaf, 9, TG_WANT_MODULE, able, "0a/1 0a/4");
	assert_asks(&leaf, 9, TG_WANT_MODULE, able, "");
	tg_device_forget(&leaf);
	assert_asks(&leaf, 0, TG_WANT_BIT_ERRORS, able, "");
	assert_asks(&leaf, 2, TG_WANT_BIT_ERRORS, able, "00/0 0a/2 0a/3 08/3");
	assert_asks(&adapter, 1, TG_WANT_BIT_ERRORS | TG_WANT_MODULE, able, "00/0 08/1 31/1 31/1");
	assert_asks(&old, 1, TG_WANT_BIT_ERRORS, ~able, "00/0");
	assert_asks(&old, 1, TG_WANT_BIT_ERRORS, ~able, "");
}

static void test_limits(void)
{
	static const struct {
		const char *speed;
		enum tg_fec fec;
		tg_time age;
		double effective, symbol, max_ber;
		const char *name;
		double limit;
	} cases[] = {
		{ "NDR", TG_FEC_RS, DAY, 1e-11, 1e-14, 0, NULL, 0 },
		{ "NDR", TG_FEC_RS, DAY, 2e-11, 0, 0, "an effective", 1e-11 },
		{ "NDR", TG_FEC_RS, DAY, 0, 2e-14, 0, "a symbol", 1e-14 },
		{ "NDR", TG_FEC_KP4, DAY, 2e-14, 0, 0, "an effective", 1e-14 },
		{ "HDR", TG_FEC_RS, DAY, 0, 1e-12, 0, NULL, 0 },
		{ "HDR", TG_FEC_RS, DAY, 0, 2e-12, 0, "a symbol", 1e-12 },
		{ "EDR", TG_FEC_RS, DAY, 0, 1e-6, 0, NULL, 0 },
		{ "NDR", TG_FEC_RS, DAY, 5e-10, 5e-10, 1e-9, NULL, 0 },
		{ "NDR", TG_FEC_RS, DAY, 0, 2e-15, 1e-15, "a symbol", 1e-15 },
		/* A link that is 25 minutes old may have the errors of 125. */
		{ "NDR", TG_FEC_RS, 25 * TG_MINUTE, 5e-11, 0, 0, NULL, 0 },
		{ "NDR", TG_FEC_RS, 25 * TG_MINUTE, 6e-11, 0, 0, "an effective", 1e-11 },
		{ "NDR", TG_FEC_RS, 125 * TG_MINUTE, 1.01e-11, 0, 0, "an effective", 1e-11 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		const struct tg_bit_errors errors = { cases[i].age,
						      .effective_rate = cases[i].effective,
						      .symbol_rate = cases[i].symbol };
		struct tg_training link = tg_training_parse(cases[i].speed);
		struct tg_error_ratio ratio;

		g_test_message("case %zu", i);
		link.fec = cases[i].fec;
		ratio = tg_bit_errors_judge(&errors, link, cases[i].max_ber);
		g_assert_cmpstr(ratio.name, ==, cases[i].name);
		g_assert_cmpfloat(ratio.name ? ratio.limit : 0, ==, cases[i].limit);
	}
}

/* On 4x NDR, which may have 30,000 effective errors in 125 minutes. */
static struct tg_error_ratio follow(struct tg_bit_error_mark *mark, tg_time age, uint64_t count)
{
	const double bits = 400e9 * (double)age / (double)TG_SEC;
	const struct tg_bit_errors errors = { age, .effective_errors = count,
					      .effective_rate = (double)count / bits };

	return tg_bit_errors_follow(mark, &errors, tg_training_parse("NDR"), 0);
}

static void test_old_errors_count_once(void)
{
	struct tg_bit_error_mark mark = { 0 };

	g_assert_cmpstr(follow(&mark, DAY, 1000000).name, ==, "an effective");
	g_assert_null(follow(&mark, DAY + TG_HOUR, 1000000).name);
	g_assert_cmpstr(follow(&mark, DAY + 2 * TG_HOUR, 1000001).name, ==, "an effective");
}

static void test_clean_year_hides_nothing(void)
{
	struct tg_bit_error_mark mark = { 0 };
	struct tg_error_ratio ratio;

	g_assert_null(follow(&mark, 365 * DAY, 0).name);
	g_assert_null(follow(&mark, 365 * DAY + 10 * TG_MINUTE, 29000).name);
	ratio = follow(&mark, 365 * DAY + 20 * TG_MINUTE, 29000 + 48000);
	g_assert_cmpstr(ratio.name, ==, "an effective");
	assert_rate(ratio.rate, 2e-10);
}

static void test_cleared_counters(void)
{
	struct tg_bit_error_mark mark = { 0 };

	g_assert_null(follow(&mark, DAY, 5000).name);
	g_assert_null(follow(&mark, TG_MINUTE, 50).name);
	/* They were cleared again, which only the count shows. */
	g_assert_null(follow(&mark, 5 * TG_MINUTE, 3).name);
	g_assert_cmpstr(follow(&mark, TG_MINUTE, 40000).name, ==, "an effective");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/registers/requests", test_requests);
	g_test_add_func("/registers/bit-errors", test_bit_errors);
	g_test_add_func("/registers/module", test_module);
	g_test_add_func("/registers/light-that-does-not-count", test_light_that_does_not_count);
	g_test_add_func("/registers/link-down", test_link_down);
	g_test_add_func("/registers/something-else", test_answers_about_something_else);
	g_test_add_func("/registers/order-of-queries", test_order_of_queries);
	g_test_add_func("/registers/limits", test_limits);
	g_test_add_func("/registers/old-errors-count-once", test_old_errors_count_once);
	g_test_add_func("/registers/clean-year-hides-nothing", test_clean_year_hides_nothing);
	g_test_add_func("/registers/cleared-counters", test_cleared_counters);
	return g_test_run();
}
