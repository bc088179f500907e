# Built by `make check`, so that they keep compiling, and run only by their own targets.
check_PROGRAMS += tests/bench/bench-rmpp tests/bench/bench-ledger tests/bench/bench-history \
	tests/bench/bench-inventory
tests_bench_bench_inventory_LDADD = $(RECORD_LIBS)
tests_bench_bench_history_LDADD = history/libhistory.la $(RECORD_LIBS)
tests_bench_bench_rmpp_LDADD = rmpp/libibrmpp.la $(GLIB_LIBS)
tests_bench_bench_ledger_LDADD = $(CABLE_LIBS)

check_LTLIBRARIES += tests/bench/libfloor.la
tests_bench_libfloor_la_SOURCES = tests/bench/floor.c
tests_bench_libfloor_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENSM_CFLAGS)
tests_bench_libfloor_la_LDFLAGS = -module -avoid-version -rpath $(libdir)

EXTRA_DIST += docs/performance.md tests/bench/timing.h \
	tests/bench/bench_path.py tests/bench/bench_scan.py tests/bench/load.py \
	tests/bench/rig.py tests/bench/routes.py \
	tests/bench/scenarios.py tests/bench/storms.py

.PHONY: bench bench-history bench-inventory bench-ledger bench-path bench-rmpp bench-scan \
	bench-storms
# One after the other, even with -j.
bench:
	$(MAKE) $(AM_MAKEFLAGS) bench-rmpp
	$(MAKE) $(AM_MAKEFLAGS) bench-ledger
	$(MAKE) $(AM_MAKEFLAGS) bench-inventory
	$(MAKE) $(AM_MAKEFLAGS) bench-history
	$(MAKE) $(AM_MAKEFLAGS) bench-scan
	$(MAKE) $(AM_MAKEFLAGS) bench-path
	$(MAKE) $(AM_MAKEFLAGS) bench-storms

bench-rmpp: tests/bench/bench-rmpp
	@tests/bench/bench-rmpp

bench-ledger: tests/bench/bench-ledger
	@tests/bench/bench-ledger

bench-inventory: tests/bench/bench-inventory
	@tests/bench/bench-inventory

bench-history: tests/bench/bench-history tools/trapguard
	@tests/bench/bench-history tools/trapguard

# TOPOLOGY=FILE gives the fabric for the sweep figures; BENCH_FLAGS=--help shows the rest.
bench-storms: all tests/bench/libfloor.la tests/fabric/libsim-fixes.la
	@$(AM_TESTS_ENVIRONMENT) PYTHONPATH='$(abs_top_srcdir)/tests/fabric' \
		$(PYTHON) -B $(srcdir)/tests/bench/storms.py \
		$${TOPOLOGY:+--topology "$$TOPOLOGY"} $(BENCH_FLAGS)

# TG_FABRICS=FOLDER has the public dumps.
bench-scan: all tests/fabric/libsim-fixes.la
	@$(AM_TESTS_ENVIRONMENT) PYTHONPATH='$(abs_top_srcdir)/tests/fabric' \
		$(PYTHON) -B $(srcdir)/tests/bench/bench_scan.py \
		$${TG_FABRICS:+--fabrics "$$TG_FABRICS"} $(SCAN_FLAGS)

bench-path: all tests/fabric/libsim-fixes.la
	@$(AM_TESTS_ENVIRONMENT) PYTHONPATH='$(abs_top_srcdir)/tests/fabric' \
		$(PYTHON) -B $(srcdir)/tests/bench/bench_path.py \
		$${TOPOLOGY:+--topology "$$TOPOLOGY"} $(PATH_FLAGS)
