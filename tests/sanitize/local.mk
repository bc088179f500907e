# The plugin inside the real opensm, under the sanitizers. Each has a build folder of its own.
ASAN_TESTS = tests/sanitize/test_everything.py tests/fabric/test_path.py \
	tests/fabric/test_path_past.py $(filter tests/unit/test-%,$(TESTS))
TSAN_TESTS = tests/sanitize/test_everything.py

check-asan:
	@$(top_srcdir)/tests/sanitize/run.sh asan $(ASAN_TESTS)

check-tsan:
	@$(top_srcdir)/tests/sanitize/run.sh tsan $(TSAN_TESTS)

clean-local: clean-sanitize
clean-sanitize:
	rm -rf sanitize-asan sanitize-tsan

.PHONY: check-asan check-tsan clean-sanitize
EXTRA_DIST += tests/sanitize/run.sh tests/sanitize/test_everything.py \
	tests/sanitize/asan.supp tests/sanitize/lsan.supp tests/sanitize/tsan.supp
EXTRA_DIST += docs/testing.md
