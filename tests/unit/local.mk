TRAP_TEST_LIBS = trap/libtrap.la $(GLIB_LIBS)

check_PROGRAMS += tests/unit/test-options
TESTS += tests/unit/test-options
tests_unit_test_options_LDADD = config/libconfig.la $(GLIB_LIBS)

check_PROGRAMS += tests/unit/test-tools
TESTS += tests/unit/test-tools
tests_unit_test_tools_SOURCES = tests/unit/test-tools.c tools/filter.c tools/repeats.c tools/writer.c
tests_unit_test_tools_CPPFLAGS = $(tools_trapguard_CPPFLAGS)
tests_unit_test_tools_LDADD = config/libconfig.la $(GLIB_LIBS) $(JANSSON_LIBS)

EXTRA_DIST += tests/unit/seeded.h

check_PROGRAMS += tests/unit/test-formats
TESTS += tests/unit/test-formats
tests_unit_test_formats_LDADD = $(TRAP_TEST_LIBS)

check_PROGRAMS += tests/unit/test-ledger
TESTS += tests/unit/test-ledger
tests_unit_test_ledger_LDADD = $(TRAP_TEST_LIBS)

check_PROGRAMS += tests/unit/test-outbox
TESTS += tests/unit/test-outbox
tests_unit_test_outbox_LDADD = $(TRAP_TEST_LIBS)

check_PROGRAMS += tests/unit/test-policy
TESTS += tests/unit/test-policy
tests_unit_test_policy_LDADD = $(TRAP_TEST_LIBS)

check_PROGRAMS += tests/unit/test-sweeps
TESTS += tests/unit/test-sweeps
tests_unit_test_sweeps_LDADD = $(TRAP_TEST_LIBS)
