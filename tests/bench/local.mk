# Built by `make check`, so that they keep compiling, and run only by their own targets.
check_PROGRAMS += tests/bench/bench-rmpp
tests_bench_bench_rmpp_LDADD = rmpp/libibrmpp.la $(GLIB_LIBS)

.PHONY: bench-rmpp
bench-rmpp: tests/bench/bench-rmpp
	tests/bench/bench-rmpp
EXTRA_DIST += docs/performance.md
