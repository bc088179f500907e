noinst_LTLIBRARIES += history/libhistory.la
history_libhistory_la_SOURCES = \
	history/stats.c history/stats.h \
	history/stats-table.c history/stats-table.h \
	history/compact.c history/compact.h \
	history/entry.c history/entry.h \
	history/reader.c history/reader.h
