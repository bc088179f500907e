noinst_LTLIBRARIES += standalone/libstandalone.la
standalone_libstandalone_la_SOURCES = \
	standalone/discover.c standalone/discover.h \
	standalone/discovery.c standalone/discovery.h \
	standalone/host.c standalone/host.h \
	standalone/keys.c standalone/keys.h
standalone_libstandalone_la_CPPFLAGS = $(AM_CPPFLAGS) $(MAD_CFLAGS) $(NETDISC_CFLAGS)
standalone_libstandalone_la_LIBADD = $(NETDISC_LIBS) $(MAD_LIBS)
