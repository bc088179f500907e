noinst_LTLIBRARIES += config/libconfig.la
config_libconfig_la_SOURCES = \
	config/conf-file.c config/conf-file.h \
	config/option-types.c config/option-types.h \
	config/options.c config/options.h \
	config/port-spec.c config/port-spec.h \
	config/value.c config/value.h \
	config/words.c config/words.h
config_libconfig_la_LIBADD = $(GLIB_LIBS)

dist_doc_DATA = config/opensm.conf.sample

dist_doc_DATA += config/trapguard.rules.yml
EXTRA_DIST += config/trapguard.rules.test.yml
