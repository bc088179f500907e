noinst_LTLIBRARIES += trap/libtrap.la
trap_libtrap_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
trap_libtrap_la_LIBADD = $(GLIB_LIBS)
trap_libtrap_la_SOURCES = \
	trap/backlog.c trap/backlog.h \
	trap/bit-errors.c \
	trap/bit-errors.h \
	trap/counter.c trap/counter.h \
	trap/error-rate.h \
	trap/inform.c trap/inform.h \
	trap/limiter.h \
	trap/notice.c trap/notice.h \
	trap/outbox.c trap/outbox.h \
	trap/port-counters.c \
	trap/port-counters.h \
	trap/port-info.c trap/port-info.h \
	trap/register-query.c \
	trap/register-query.h \
	trap/registers.c \
	trap/registers.h \
	trap/roster.c trap/roster.h \
	trap/text.c trap/text.h \
	trap/time.h \
	trap/training.c trap/training.h \
	trap/wire.h
