TRAP_TEST_LIBS = trap/libtrap.la $(GLIB_LIBS)

check_PROGRAMS += tests/unit/test-options
TESTS += tests/unit/test-options
tests_unit_test_options_LDADD = config/libconfig.la $(GLIB_LIBS)
