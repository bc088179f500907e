# Real opensm on ibsim. Each file is a test of its own, so `make -j check` runs them side by side.
fabric_tests =
fabric_tests += tests/fabric/test_check_config.py
fabric_tests += tests/fabric/test_demo.py
EXTRA_DIST += tests/fabric/data/site.topo
fabric_tests += tests/fabric/test_explain.py
fabric_tests += tests/fabric/test_doctor.py
fabric_tests += tests/fabric/test_command.py
fabric_tests += tests/fabric/test_completion.py
fabric_tests += tests/fabric/test_system_files.py
fabric_tests += tests/fabric/test_guards.py
fabric_tests += tests/fabric/test_inband.py
fabric_tests += tests/fabric/test_listen.py
fabric_tests += tests/fabric/test_views.py
fabric_tests += tests/fabric/test_top.py
fabric_tests += tests/fabric/test_exec.py
fabric_tests += tests/fabric/test_ibsim_rmpp.py
fabric_tests += tests/fabric/test_ibsim_rmpp_command.py
fabric_tests += tests/fabric/test_ibsim_rmpp_umad.py
fabric_tests += tests/fabric/test_strict_links.py
fabric_tests += tests/fabric/test_strict_sms.py
fabric_tests += tests/fabric/test_strict_agents.py
fabric_tests += tests/fabric/test_strict_command.py
fabric_tests += tests/fabric/test_errors.py
fabric_tests += tests/fabric/test_routing.py
fabric_tests += tests/fabric/test_flaps.py
fabric_tests += tests/fabric/test_skipped_sweeps.py
fabric_tests += tests/fabric/test_no_worse.py
fabric_tests += tests/fabric/test_random_faults.py
fabric_tests += tests/fabric/test_standby.py
fabric_tests += tests/fabric/test_failover.py
fabric_tests += tests/fabric/test_unexplained.py
fabric_tests += tests/fabric/test_history.py
fabric_tests += tests/fabric/test_report.py
fabric_tests += tests/fabric/test_page.py
fabric_tests += tests/fabric/test_names.py
fabric_tests += tests/fabric/test_sites.py
fabric_tests += tests/fabric/test_integrations.py
fabric_tests += tests/fabric/test_causes.py
fabric_tests += tests/fabric/test_counters.py
fabric_tests += tests/fabric/test_inventory.py
fabric_tests += tests/fabric/test_proof.py
fabric_tests += tests/fabric/test_scan.py
fabric_tests += tests/fabric/test_plans.py
fabric_tests += tests/fabric/test_labels.py
fabric_tests += tests/fabric/test_ports.py
fabric_tests += tests/fabric/test_watch.py
fabric_tests += tests/fabric/test_registers.py
fabric_tests += tests/fabric/test_engines.py
fabric_tests += tests/fabric/test_drain.py
fabric_tests += tests/fabric/test_rmpp_umad.py
fabric_tests += tests/fabric/test_send.py
fabric_tests += tests/fabric/test_socket.py
fabric_tests += tests/fabric/test_orders.py
fabric_tests += tests/fabric/test_path.py
fabric_tests += tests/fabric/test_path_past.py
fabric_tests += tests/fabric/test_delivery.py
fabric_tests += tests/fabric/test_policy.py
fabric_tests += tests/fabric/test_lifecycle.py
fabric_tests += tests/fabric/test_thresholds.py
fabric_tests += tests/fabric/test_log.py
fabric_tests += tests/fabric/test_reports.py
fabric_tests += tests/fabric/test_disable.py
fabric_tests += tests/fabric/test_fresh_guards.py
fabric_tests += tests/fabric/test_recabling.py
fabric_tests += tests/fabric/test_resets.py
fabric_tests += tests/fabric/test_restart.py
fabric_tests += tests/fabric/test_release.py
fabric_tests += tests/fabric/test_cables.py
fabric_tests += tests/fabric/test_other_plugins.py
fabric_tests += tests/fabric/test_options.py
fabric_tests += tests/fabric/test_outputs.py
fabric_tests += tests/fabric/test_state.py
fabric_tests += tests/fabric/test_stock.py
fabric_tests += tests/fabric/test_survival.py
fabric_tests += tests/fabric/test_survival_load.py

TESTS += $(fabric_tests)
EXTRA_DIST += tests/fabric/data/format-1.state tests/fabric/data/format-2.state tests/fabric/accounts.py
EXTRA_DIST += tests/fabric/copies.py
EXTRA_DIST += tests/fabric/detours.py tests/fabric/links.py tests/fabric/tables.py
EXTRA_DIST += tests/fabric/terminal.py
EXTRA_DIST += tests/fabric/faults.py tests/fabric/scans.py tests/fabric/stock.py
EXTRA_DIST += tests/fabric/data/two-racks.ndt tests/fabric/data/two-racks.topo
EXTRA_DIST += $(fabric_tests) tests/fabric/conftest.py tests/fabric/steps.py tests/fabric/tap.py \
	tests/fabric/harness/__init__.py \
	tests/fabric/harness/client.py \
	tests/fabric/harness/errors.py \
	tests/fabric/harness/fabric.py \
	tests/fabric/harness/mad.py \
	tests/fabric/harness/opensm.py \
	tests/fabric/harness/paths.py \
	tests/fabric/harness/port.py \
	tests/fabric/harness/process.py \
	tests/fabric/harness/server.py \
	tests/fabric/harness/simulator.py \
	tests/fabric/harness/strict.py \
	tests/fabric/harness/subscriber.py \
	tests/fabric/harness/topology.py \
	tests/fabric/harness/umad.py \
	tests/fabric/harness/wait.py \
	tests/fabric/harness/watch.py

ENGINE_SEEDS = 2
.PHONY: check-engines
check-engines:
	TG_SEEDS=$(ENGINE_SEEDS) $(MAKE) $(AM_MAKEFLAGS) check TESTS=tests/fabric/test_engines.py

FAULT_SEEDS = 200
.PHONY: check-faults
check-faults:
	TG_SEEDS=$(FAULT_SEEDS) $(MAKE) $(AM_MAKEFLAGS) check TESTS=tests/fabric/test_random_faults.py

# -rpath makes libtool build a shared object, although it is never installed.
check_LTLIBRARIES += tests/fabric/librecorder.la
tests_fabric_librecorder_la_SOURCES = tests/fabric/recorder.c
tests_fabric_librecorder_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENSM_CFLAGS) -UHAVE_CONFIG_H
tests_fabric_librecorder_la_LDFLAGS = -module -avoid-version -rpath $(libdir)

check_LTLIBRARIES += tests/fabric/libsim-fixes.la
tests_fabric_libsim_fixes_la_SOURCES = tests/fabric/pkey_index.c tests/fabric/safe_exit.c
tests_fabric_libsim_fixes_la_LDFLAGS = -module -avoid-version -rpath $(libdir)
tests_fabric_libsim_fixes_la_LIBADD = -ldl

check_LTLIBRARIES += tests/fabric/liblock-check.la
tests_fabric_liblock_check_la_SOURCES = tests/fabric/lock_check.c
tests_fabric_liblock_check_la_CPPFLAGS = $(AM_CPPFLAGS) $(UMAD_CFLAGS)
tests_fabric_liblock_check_la_LDFLAGS = -module -avoid-version -rpath $(libdir)
tests_fabric_liblock_check_la_LIBADD = -ldl

# The plugin as it comes out when osm_config.h is missed: with another layout of OpenSM.
check_LTLIBRARIES += tests/fabric/libmisbuilt.la
tests_fabric_libmisbuilt_la_SOURCES = $(plugin_libtrapguard_la_SOURCES)
tests_fabric_libmisbuilt_la_CPPFLAGS = $(plugin_libtrapguard_la_CPPFLAGS) -D_OSM_CONFIG_H_ \
	-DOSM_VENDOR_INTF_OPENIB
tests_fabric_libmisbuilt_la_LIBADD = $(plugin_libtrapguard_la_LIBADD)
tests_fabric_libmisbuilt_la_LDFLAGS = $(plugin_libtrapguard_la_LDFLAGS) -rpath $(libdir)
