TRAP_TEST_LIBS = trap/libtrap.la $(GLIB_LIBS)

check_PROGRAMS += tests/unit/test-options
TESTS += tests/unit/test-options
tests_unit_test_options_LDADD = config/libconfig.la $(GLIB_LIBS)

check_PROGRAMS += tests/unit/test-tools
TESTS += tests/unit/test-tools
tests_unit_test_tools_SOURCES = tests/unit/test-tools.c tools/filter.c tools/repeats.c tools/writer.c
tests_unit_test_tools_CPPFLAGS = $(tools_trapguard_CPPFLAGS)
tests_unit_test_tools_LDADD = config/libconfig.la $(GLIB_LIBS) $(JANSSON_LIBS)
