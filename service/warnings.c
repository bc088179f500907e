// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/warnings.h"

#include <glib.h>

#include "service/clock.h"
#include "service/thread.h"

G_STATIC_ASSERT(TG_WARNING_KINDS <= TG_MOST_WARNINGS);

void tg_warnings_raise(struct tg_warnings *warnings, enum tg_warning_kind kind, tg_time delay,
		       const char *advice, const char *format, ...)
{
	struct tg_warning *warning = &warnings->list[kind];
	va_list arguments;
	TG_LOCK_SCOPE(&warnings->lock);

	warning->since = tg_earlier(warning->since ?: TG_NEVER, tg_after(tg_now(), delay));
	g_strlcpy(warning->name, tg_warning_name(kind), sizeof(warning->name));
	g_strlcpy(warning->advice, advice, sizeof(warning->advice));
	va_start(arguments, format);
	g_vsnprintf(warning->message, sizeof(warning->message), format, arguments);
	va_end(arguments);
}

void tg_warnings_clear(struct tg_warnings *warnings, enum tg_warning_kind kind)
{
	TG_LOCK_SCOPE(&warnings->lock);

	warnings->list[kind].since = 0;
}

bool tg_warnings_get(struct tg_warnings *warnings, enum tg_warning_kind kind,
		     struct tg_warning *copy)
{
	struct tg_moment moment;

	pthread_mutex_lock(&warnings->lock);
	*copy = warnings->list[kind];
	pthread_mutex_unlock(&warnings->lock);
	moment = tg_moment_now();
	if (!copy->since || copy->since > moment.now)
		return false;
	copy->since = tg_to_wall(copy->since, moment);
	return true;
}

void tg_warnings_read(struct tg_warnings *warnings, struct tg_status *status)
{
	for (enum tg_warning_kind kind = 0; kind < TG_WARNING_KINDS; kind++)
		status->warning_count +=
			tg_warnings_get(warnings, kind, &status->warnings[status->warning_count]);
}
