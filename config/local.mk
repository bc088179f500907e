noinst_LTLIBRARIES += config/libconfig.la
config_libconfig_la_SOURCES = \
	config/options.c config/options.h \
	config/value.c config/value.h \
	config/words.c config/words.h
config_libconfig_la_LIBADD = $(GLIB_LIBS)
