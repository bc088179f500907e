noinst_LTLIBRARIES += core/libcore.la
core_libcore_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
core_libcore_la_SOURCES = \
	core/backend.c core/backend.h \
	core/core.c \
	core/discovery.c core/discovery.h \
	core/host.h \
	core/inbox.c core/inbox.h \
	core/link-query.c core/link-query.h \
	core/listing.c \
	core/lock.c core/lock.h \
	core/log.c core/log.h \
	core/mads.c core/mads.h \
	core/names.c core/names.h \
	core/observe.c core/observe.h \
	core/orders.c \
	core/plan.c \
	core/plan.h \
	core/ports.c \
	core/route/model.c core/route/model.h \
	core/route/multicast.c core/route/multicast.h \
	core/route/reroute.c \
	core/route/router.c \
	core/route/routing.c core/route/routing.h \
	core/route/tables.c core/route/tables.h \
	core/route/unicast.c core/route/unicast.h \
	core/sm.h \
	core/state.h \
	core/sweeps.c core/sweeps.h \
	core/worker.c

# With all that it needs.
CORE_LIBS = core/libcore.la service/libservice.la service/libshared.la history/libhistory.la \
	$(RECORD_LIBS)
