noinst_LTLIBRARIES += trap/libtrap.la
trap_libtrap_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
trap_libtrap_la_LIBADD = $(GLIB_LIBS)
trap_libtrap_la_SOURCES = \
	trap/backlog.c trap/backlog.h \
	trap/event.c trap/event.h \
	trap/guards.c trap/guards.h \
	trap/heap.c trap/heap.h \
	trap/inform.c trap/inform.h \
	trap/ledger.c trap/ledger.h \
	trap/limiter.h \
	trap/notice.c trap/notice.h \
	trap/outbox.c trap/outbox.h \
	trap/policy.c trap/policy.h \
	trap/port.h \
	trap/rate.h \
	trap/roster.c trap/roster.h \
	trap/sweeps.c trap/sweeps.h \
	trap/text.c trap/text.h \
	trap/time.h \
	trap/wire.h
