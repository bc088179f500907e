check_PROGRAMS += tests/unit/test-options
TESTS += tests/unit/test-options
tests_unit_test_options_LDADD = config/libconfig.la $(CABLE_LIBS)

check_PROGRAMS += tests/unit/test-option-types
TESTS += tests/unit/test-option-types
tests_unit_test_option_types_LDADD = config/libconfig.la $(CABLE_LIBS)

check_PROGRAMS += tests/unit/test-tools
TESTS += tests/unit/test-tools
tests_unit_test_tools_SOURCES = tests/unit/test-tools.c tools/listen/filter.c \
	tools/listen/repeats.c tools/print/notice.c tools/print/rows.c tools/print/columns.c \
	tools/print/words.c tools/print/writer.c tools/print/fit.c tools/print/problem.c
tests_unit_test_tools_CPPFLAGS = $(tools_trapguard_CPPFLAGS)
tests_unit_test_tools_LDADD = $(RECORD_LIBS) $(SMARTCOLS_LIBS)

EXTRA_DIST += tests/unit/seeded.h

TESTS += tests/unit/test_configure.py
EXTRA_DIST += tests/unit/test_configure.py

check_PROGRAMS += tests/unit/test-formats
TESTS += tests/unit/test-formats
tests_unit_test_formats_LDADD = $(CABLE_LIBS)

check_PROGRAMS += tests/unit/test-ledger
TESTS += tests/unit/test-ledger
tests_unit_test_ledger_LDADD = $(CABLE_LIBS)

check_PROGRAMS += tests/unit/test-outbox
TESTS += tests/unit/test-outbox
tests_unit_test_outbox_LDADD = $(CABLE_LIBS)

check_PROGRAMS += tests/unit/test-outputs
TESTS += tests/unit/test-outputs
tests_unit_test_outputs_LDADD = service/libservice.la service/libshared.la history/libhistory.la \
	$(RECORD_LIBS)

check_PROGRAMS += tests/unit/test-state-format
TESTS += tests/unit/test-state-format
tests_unit_test_state_format_LDADD = $(RECORD_LIBS)

check_PROGRAMS += tests/unit/test-policy
TESTS += tests/unit/test-policy
tests_unit_test_policy_LDADD = $(CABLE_LIBS)

GRAPHS = tests/unit/graphs.c tests/unit/graphs.h

check_PROGRAMS += tests/unit/test-steering
TESTS += tests/unit/test-steering
tests_unit_test_steering_SOURCES = tests/unit/test-steering.c $(GRAPHS)
tests_unit_test_steering_LDADD = $(CABLE_LIBS)

check_PROGRAMS += tests/unit/test-trees
TESTS += tests/unit/test-trees
tests_unit_test_trees_SOURCES = tests/unit/test-trees.c $(GRAPHS)
tests_unit_test_trees_LDADD = $(CABLE_LIBS)

WORLD = tests/unit/cases.h tests/unit/world.c tests/unit/world.h tests/unit/world-fabric.c \
	tests/unit/world-sm.c

check_PROGRAMS += tests/unit/test-detours
TESTS += tests/unit/test-detours
tests_unit_test_detours_SOURCES = tests/unit/test-detours.c $(WORLD)
tests_unit_test_detours_LDADD = $(CORE_LIBS)

check_PROGRAMS += tests/unit/test-router
TESTS += tests/unit/test-router
tests_unit_test_router_SOURCES = tests/unit/test-router.c $(WORLD)
tests_unit_test_router_LDADD = $(CORE_LIBS)

check_PROGRAMS += tests/unit/test-sequencer
TESTS += tests/unit/test-sequencer
tests_unit_test_sequencer_LDADD = $(CABLE_LIBS)

check_PROGRAMS += tests/unit/test-flaps
TESTS += tests/unit/test-flaps
tests_unit_test_flaps_SOURCES = tests/unit/test-flaps.c $(WORLD)
tests_unit_test_flaps_LDADD = $(CORE_LIBS)

check_PROGRAMS += tests/unit/test-errors
TESTS += tests/unit/test-errors
tests_unit_test_errors_SOURCES = tests/unit/test-errors.c $(WORLD)
tests_unit_test_errors_LDADD = $(CORE_LIBS)

check_PROGRAMS += tests/unit/test-inventory
TESTS += tests/unit/test-inventory
tests_unit_test_inventory_SOURCES = tests/unit/test-inventory.c tools/print/summary.c \
	tools/print/words.c tools/print/writer.c $(WORLD)
tests_unit_test_inventory_CPPFLAGS = $(tools_trapguard_CPPFLAGS)
tests_unit_test_inventory_LDADD = $(CORE_LIBS)

check_PROGRAMS += tests/unit/test-service
TESTS += tests/unit/test-service
tests_unit_test_service_SOURCES = tests/unit/test-service.c $(WORLD)
tests_unit_test_service_LDADD = $(CORE_LIBS)

check_PROGRAMS += tests/unit/test-service-random
TESTS += tests/unit/test-service-random
tests_unit_test_service_random_SOURCES = tests/unit/test-service-random.c $(WORLD)
tests_unit_test_service_random_LDADD = $(CORE_LIBS)

check_PROGRAMS += tests/unit/test-layout
TESTS += tests/unit/test-layout
tests_unit_test_layout_LDADD = $(RECORD_LIBS)

check_PROGRAMS += tests/unit/test-records
TESTS += tests/unit/test-records
tests_unit_test_records_LDADD = $(RECORD_LIBS)

TESTS += tests/unit/test_architecture.py tests/unit/test_layers.py
EXTRA_DIST += tests/unit/test_architecture.py tests/unit/test_layers.py tests/unit/sample-record.h

check_PROGRAMS += tests/unit/test-sweeps
TESTS += tests/unit/test-sweeps
tests_unit_test_sweeps_LDADD = $(CABLE_LIBS)

check_PROGRAMS += tests/unit/test-counters
TESTS += tests/unit/test-counters
tests_unit_test_counters_SOURCES = tests/unit/test-counters.c \
	tools/explain/capabilities.c tools/explain/counters.c
tests_unit_test_counters_CPPFLAGS = $(tools_trapguard_CPPFLAGS)
tests_unit_test_counters_LDADD = trap/libtrap.la $(GLIB_LIBS) $(MAD_LIBS)

check_PROGRAMS += tests/unit/test-hints
TESTS += tests/unit/test-hints
tests_unit_test_hints_SOURCES = tests/unit/test-hints.c tools/explain/counters.c \
	tools/explain/figures.c tools/explain/hints.c tools/explain/link.c tools/print/words.c \
	tools/print/writer.c
tests_unit_test_hints_CPPFLAGS = $(tools_trapguard_CPPFLAGS)
tests_unit_test_hints_LDADD = history/libhistory.la $(RECORD_LIBS) $(MAD_LIBS) -lm

INBAND_TEST_LIBS = service/libshared.la $(RECORD_LIBS)

check_PROGRAMS += tests/unit/test-inband
TESTS += tests/unit/test-inband
tests_unit_test_inband_LDADD = $(INBAND_TEST_LIBS)

check_PROGRAMS += tests/unit/test-failover
TESTS += tests/unit/test-failover
tests_unit_test_failover_SOURCES = tests/unit/test-failover.c $(WORLD)
tests_unit_test_failover_LDADD = $(CORE_LIBS)

check_PROGRAMS += tests/unit/test-copier
TESTS += tests/unit/test-copier
tests_unit_test_copier_LDADD = $(INBAND_TEST_LIBS)

check_PROGRAMS += tests/unit/test-inband-server
TESTS += tests/unit/test-inband-server
tests_unit_test_inband_server_LDADD = $(INBAND_TEST_LIBS)

check_PROGRAMS += tests/unit/test-history
TESTS += tests/unit/test-history
tests_unit_test_history_LDADD = history/libhistory.la $(RECORD_LIBS)

check_PROGRAMS += tests/unit/test-names
TESTS += tests/unit/test-names
tests_unit_test_names_LDADD = config/libconfig.la $(CABLE_LIBS)

check_PROGRAMS += tests/unit/test-vendor
TESTS += tests/unit/test-vendor
tests_unit_test_vendor_SOURCES = tests/unit/test-vendor.c plugin/osm/vendor.c
tests_unit_test_vendor_CPPFLAGS = $(plugin_libtrapguard_la_CPPFLAGS)
tests_unit_test_vendor_LDADD = $(GLIB_LIBS)

check_PROGRAMS += tests/unit/test-plans
TESTS += tests/unit/test-plans
tests_unit_test_plans_LDADD = plan/libplan.la config/libconfig.la fabric/libfabric.la \
	trap/libtrap.la $(GLIB_LIBS)

check_PROGRAMS += tests/unit/test-registers
TESTS += tests/unit/test-registers
tests_unit_test_registers_LDADD = trap/libtrap.la $(GLIB_LIBS)

check_PROGRAMS += tests/unit/test-hosts
TESTS += tests/unit/test-hosts
tests_unit_test_hosts_SOURCES = tests/unit/test-hosts.c tools/print/hosts.c tools/print/words.c \
	tools/print/writer.c
tests_unit_test_hosts_CPPFLAGS = $(tools_trapguard_CPPFLAGS)
tests_unit_test_hosts_LDADD = $(RECORD_LIBS)
