noinst_LTLIBRARIES += trap/libtrap.la
trap_libtrap_la_SOURCES = \
	trap/inform.c trap/inform.h \
	trap/notice.c trap/notice.h \
	trap/time.h \
	trap/wire.h
