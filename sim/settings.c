// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"
#define KERNEL_ACK_TIME 2000
#define FAULTY_ACK_TIME 50

void tg_complain(const char *format, ...)
{
	char text[256];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	fprintf(stderr, "ibsim-rmpp: %s\n", text);
}

static const char *skip_space(const char *text)
{
	return text + strspn(text, SPACE);
}

/* NULL for a variable that is unset or empty. */
static const char *value_of(const char *name)
{
	const char *text = getenv(name);

	return text && *skip_space(text) ? skip_space(text) : NULL;
}

/* Not by strtod(), which follows the program's locale. */
static bool read_chance(const char *name, double *chance)
{
	const char *text = value_of(name), *at = text;
	double percent = 0, place = 1;
	int digits = 0;

	if (!text)
		return true;
	for (; isdigit((unsigned char)*at); at++, digits++)
		percent = percent * 10 + (*at - '0');
	if (*at == '.') {
		for (at++; isdigit((unsigned char)*at); at++, digits++) {
			place /= 10;
			percent += place * (*at - '0');
		}
	}
	at = skip_space(at);
	if (!digits || percent > 100 || *skip_space(at + (*at == '%'))) {
		tg_complain("%s: \"%.40s\" is not a percentage from 0 to 100", name, text);
		return false;
	}
	*chance = percent / 100;
	return true;
}

static bool read_number(const char *name, uint64_t min, uint64_t max, uint64_t *number)
{
	const char *text = value_of(name);
	char *end;

	if (!text)
		return true;
	errno = 0;
	*number = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	if (isdigit((unsigned char)*text) && !errno && !*skip_space(end) && *number >= min &&
	    *number <= max)
		return true;
	tg_complain("%s: \"%.40s\" is not a whole number from %" PRIu64 " to %" PRIu64, name, text,
		    min, max);
	return false;
}

bool tg_settings_read(struct tg_settings *settings)
{
	uint64_t smps = 0;
	bool faulty;

	*settings = (struct tg_settings){ .seed = 1 };
	if (!read_chance("IBSIM_RMPP_LOSS", &settings->loss) ||
	    !read_chance("IBSIM_RMPP_DUPLICATE", &settings->duplicate) ||
	    !read_chance("IBSIM_RMPP_REORDER", &settings->reorder) ||
	    !read_number("IBSIM_RMPP_FAULT_SMPS", 0, 1, &smps) ||
	    !read_number("IBSIM_RMPP_SEED", 0, UINT64_MAX, &settings->seed))
		return false;
	settings->fault_smps = smps;
	faulty = settings->loss > 0 || settings->duplicate > 0 || settings->reorder > 0;
	settings->ack_time = faulty ? FAULTY_ACK_TIME : KERNEL_ACK_TIME;
	return read_number("IBSIM_RMPP_ACK_TIME", 1, 10000, &settings->ack_time);
}
