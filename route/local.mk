noinst_LTLIBRARIES += route/libroute.la
route_libroute_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
route_libroute_la_SOURCES = \
	route/arena.c route/arena.h \
	route/choice.c route/choice.h \
	route/detour.c route/detour.h \
	route/diff.c route/diff.h \
	route/engine.h \
	route/fabric.c route/fabric.h \
	route/forecast.c route/forecast.h \
	route/graft.c route/graft.h \
	route/handover.c route/handover.h \
	route/impact.c route/impact.h \
	route/outcome.c route/outcome.h \
	route/outlook.c route/outlook.h \
	route/plan.c route/plan.h \
	route/ranks.c route/ranks.h \
	route/rollout.c route/rollout.h \
	route/steering.c route/steering.h \
	route/tree.c route/tree.h \
	route/turns.c route/turns.h \
	route/walk.c route/walk.h \
	route/ways.c route/ways.h \
	route/wish.c route/wish.h
