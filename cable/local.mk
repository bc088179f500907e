noinst_LTLIBRARIES += cable/libcable.la
cable_libcable_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
cable_libcable_la_SOURCES = \
	cable/actions.c \
	cable/admin.c cable/admin.h \
	cable/budget.c cable/budget.h \
	cable/cable.c cable/cable.h \
	cable/cabling.c cable/cabling.h \
	cable/cause.c cable/cause.h \
	cable/collect.c \
	cable/copy.h \
	cable/detect/degraded.c \
	cable/detect/degraded.h \
	cable/detect/detector.h \
	cable/detect/down.c \
	cable/detect/down.h \
	cable/detect/errors.c \
	cable/detect/errors.h \
	cable/detect/flapping.c cable/detect/flapping.h \
	cable/detect/link-downed.c \
	cable/detect/link-downed.h \
	cable/detect/miswired.c \
	cable/detect/rebooting.c \
	cable/detect/traps.c cable/detect/traps.h \
	cable/counter-query.c \
	cable/counter-query.h \
	cable/detours.c cable/detours.h \
	cable/discovery.c \
	cable/event.c cable/event.h \
	cable/expected.c \
	cable/expected.h \
	cable/guards.c cable/guards.h \
	cable/health.c cable/health.h \
	cable/heap.c cable/heap.h \
	cable/hold.h \
	cable/inventory-view.c \
	cable/inventory.c \
	cable/inventory.h \
	cable/judge.c \
	cable/ledger.h \
	cable/merge.c \
	cable/modules.c \
	cable/modules.h \
	cable/observation.h \
	cable/order.h \
	cable/orders.c \
	cable/poll.c \
	cable/port-query.c cable/queries.h \
	cable/proof.c \
	cable/proof.h \
	cable/proposal.c cable/proposal.h \
	cable/reach.c cable/reach.h \
	cable/reconcile.c cable/reconcile.h \
	cable/record.c cable/record.h \
	cable/requests.c cable/requests.h \
	cable/restore.c \
	cable/routing.c \
	cable/signal.c cable/signal.h \
	cable/states.c cable/states.h \
	cable/suspicion.c cable/suspicion.h \
	cable/sweeps.c cable/sweeps.h \
	cable/switch-query.c \
	cable/switches.c cable/switches.h \
	cable/tables.c cable/tables.h \
	cable/versions.c cable/versions.h \
	cable/view.c

# With all that it needs.
CABLE_LIBS = cable/libcable.la route/libroute.la mad/libmad.la fabric/libfabric.la \
	trap/libtrap.la $(GLIB_LIBS)
