noinst_LTLIBRARIES += history/libhistory.la
history_libhistory_la_SOURCES = \
	history/account.c history/account.h \
	history/book.c history/book.h \
	history/compact.c history/compact.h \
	history/entry.c history/entry.h \
	history/reader.c history/reader.h
