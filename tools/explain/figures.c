// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/explain/figures.h"

#include <math.h>

#include "tools/print/words.h"

struct tg_text tg_module_text(const struct tg_module *module)
{
	struct tg_text text = tg_text("%s", module->vendor);

	if (*module->part)
		tg_text_add(&text, " ", "%s", module->part);
	if (*module->serial)
		tg_text_add(&text, ", ", "serial number %s", module->serial);
	return text;
}

static struct tg_text degrees_text(int32_t value)
{
	return tg_text("%d C", value);
}

static struct tg_text power_text(int32_t microwatts)
{
	return microwatts ? tg_text("%.1f dBm", 10 * log10(microwatts / 1000.0)) : tg_text("none");
}

static void add_gauge(struct tg_text *text, const char *what, const struct tg_gauge *gauge,
		      struct tg_text (*show)(int32_t value), bool only_beyond)
{
	if (!tg_gauge_is_known(gauge))
		return;
	if (gauge->least < gauge->low_limit)
		tg_text_add(text, "; ", "%s %s, below its limit of %s", what,
			    show(gauge->least).str, show(gauge->low_limit).str);
	else if (gauge->most > gauge->high_limit)
		tg_text_add(text, "; ", "%s %s, above its limit of %s", what, show(gauge->most).str,
			    show(gauge->high_limit).str);
	else if (!only_beyond)
		tg_text_add(text, "; ", "%s %s, within its limits", what, show(gauge->least).str);
}

struct tg_text tg_gauges_text(const struct tg_module *module, bool only_beyond)
{
	struct tg_text text = { "" };

	add_gauge(&text, "temperature", &module->temperature, degrees_text, only_beyond);
	add_gauge(&text, "received light", &module->received, power_text, only_beyond);
	add_gauge(&text, "sent light", &module->sent, power_text, only_beyond);
	return text;
}

static struct tg_text rate_text(double rate)
{
	return rate > 0 ? tg_text("%.0e", rate) : tg_text("0");
}

struct tg_text tg_rates_text(const struct tg_bit_errors *errors)
{
	if (!errors->age)
		return tg_text("%s", "");
	return tg_text("bit error rates in %s: raw %s, effective %s, symbol %s",
		       tg_span_text(errors->age).str, rate_text(errors->raw_rate).str,
		       rate_text(errors->effective_rate).str, rate_text(errors->symbol_rate).str);
}

struct tg_text tg_reasons_text(const struct tg_figures *figures)
{
	struct tg_text text = { "" };

	if (figures->own_reason)
		tg_text_add(&text, "", "the link last went down for %s",
			    tg_link_down_reason(figures->own_reason));
	if (figures->peer_reason)
		tg_text_add(&text, "; ", "the other end's reason was %s",
			    tg_link_down_reason(figures->peer_reason));
	return text;
}

struct tg_text tg_figures_text(const struct tg_figures *figures)
{
	const struct tg_text parts[] = { tg_module_text(&figures->module),
					 tg_gauges_text(&figures->module, false),
					 tg_rates_text(&figures->errors),
					 tg_reasons_text(figures) };
	struct tg_text text = { "" };

	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		if (*parts[i].str)
			tg_text_add(&text, "; ", "%s", parts[i].str);
	return text;
}

static json_t *gauge_json(const struct tg_gauge *gauge)
{
	if (!tg_gauge_is_known(gauge))
		return json_null();
	return json_pack("{s:i, s:i, s:i, s:i, s:b}", "least", gauge->least, "most", gauge->most,
			 "low_limit", gauge->low_limit, "high_limit", gauge->high_limit, "beyond",
			 tg_gauge_is_beyond(gauge));
}

static json_t *rates_json(const struct tg_bit_errors *errors)
{
	if (!errors->age)
		return json_null();
	return json_pack("{s:f, s:f, s:f, s:f}", "seconds", (double)errors->age / (double)TG_SEC,
			 "raw", errors->raw_rate, "effective", errors->effective_rate, "symbol",
			 errors->symbol_rate);
}

static json_t *module_json(const struct tg_module *module)
{
	if (!*tg_module_text(module).str)
		return json_null();
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "vendor", tg_json_text(module->vendor),
			 "part", tg_json_text(module->part), "serial", tg_json_text(module->serial),
			 "celsius", gauge_json(&module->temperature), "received_microwatts",
			 gauge_json(&module->received), "sent_microwatts",
			 gauge_json(&module->sent));
}

json_t *tg_figures_json(const struct tg_figures *figures)
{
	if (!*tg_figures_text(figures).str)
		return json_null();
	return json_pack("{s:o, s:o, s:s?, s:s?}", "ber", rates_json(&figures->errors), "module",
			 module_json(&figures->module), "down_reason",
			 tg_link_down_reason(figures->own_reason), "peer_down_reason",
			 tg_link_down_reason(figures->peer_reason));
}
