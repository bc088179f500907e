noinst_LTLIBRARIES += route/libroute.la
route_libroute_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
route_libroute_la_SOURCES = \
	route/avoidance.h \
	route/choice.c route/choice.h \
	route/detour.c route/detour.h \
	route/diff.c route/diff.h \
	route/forecast.c route/forecast.h \
	route/graft.c route/graft.h \
	route/impact.c \
	route/outcome.c route/outcome.h \
	route/plan.c route/plan.h \
	route/ranks.c route/ranks.h \
	route/rollout.c route/rollout.h \
	route/routability.c route/routability.h \
	route/steering.c route/steering.h \
	route/sweep.c \
	route/tree.c route/tree.h \
	route/turns.c route/turns.h \
	route/walk.c route/walk.h \
	route/ways.c route/ways.h
