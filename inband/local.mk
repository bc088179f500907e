# To link it, add trap/libtrap.la and rmpp/libcore.la.
noinst_LTLIBRARIES += inband/libinband.la
inband_libinband_la_SOURCES = \
	inband/request.c inband/request.h \
	inband/server.c inband/server.h \
	inband/table.c inband/table.h

EXTRA_DIST += docs/inband.md
