// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/doctor/findings.h"

void tg_finding(struct tg_doctor *doctor, enum tg_result result, const char *advice,
		const char *format, ...)
{
	static const char *const results[] = { "ok", "warning", "problem", "unknown" };
	g_autofree char *message = NULL;
	va_list arguments;

	va_start(arguments, format);
	message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	doctor->problems += result == TG_FOUND_PROBLEM;
	json_array_append_new(doctor->findings,
			      json_pack("{s:s, s:s, s:o, s:o}", "check", doctor->check, "result",
					results[result], "message", tg_json_text(message), "advice",
					tg_json_text(advice)));
	if (!tg_json_wanted)
		tg_print("%-9s%s", results[result], message);
	if (!tg_json_wanted && advice)
		tg_print("%-9sto do: %s", "", advice);
}
