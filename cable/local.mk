# To link it, add route/libroute.la and trap/libtrap.la.
noinst_LTLIBRARIES += cable/libcable.la
cable_libcable_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
cable_libcable_la_SOURCES = \
	cable/budget.c cable/budget.h \
	cable/cable.c cable/cable.h \
	cable/cabling.c cable/cabling.h \
	cable/cause.c cable/cause.h \
	cable/claims.c cable/claims.h \
	cable/detours.c cable/detours.h \
	cable/errors.c cable/errors.h \
	cable/event.c cable/event.h \
	cable/flaps.c cable/flaps.h \
	cable/graph.c cable/graph.h \
	cable/guards.c cable/guards.h \
	cable/health.c cable/health.h \
	cable/heap.c cable/heap.h \
	cable/hold.c cable/hold.h \
	cable/index.c cable/index.h \
	cable/inspection.c cable/inspection.h \
	cable/ledger.c cable/ledger.h \
	cable/names.c cable/names.h \
	cable/orders.c cable/orders.h \
	cable/policy.c cable/policy.h \
	cable/pool.c cable/pool.h \
	cable/port.h \
	cable/preview.h \
	cable/probe.c cable/probe.h \
	cable/proposal.c cable/proposal.h \
	cable/pursuit.c cable/pursuit.h \
	cable/rate.h \
	cable/service.c cable/service.h \
	cable/signal.c cable/signal.h \
	cable/stamps.c cable/stamps.h \
	cable/suspicion.c cable/suspicion.h \
	cable/sweeps.c cable/sweeps.h \
	cable/switches.c cable/switches.h \
	cable/totals.c cable/totals.h \
	cable/unexplained.c cable/unexplained.h \
	cable/verdict.c cable/verdict.h \
	cable/work.c cable/work.h
