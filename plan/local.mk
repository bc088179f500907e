noinst_LTLIBRARIES += plan/libplan.la
plan_libplan_la_SOURCES = \
	plan/dump.c plan/dump.h \
	plan/ndt.c plan/ndt.h \
	plan/plan.c plan/plan.h \
	plan/read.c plan/read.h \
	plan/resolve.c plan/resolve.h \
	plan/search.c plan/search.h
plan_libplan_la_LIBADD = $(CSV_LIBS)
