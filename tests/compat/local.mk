# Today's build against what each release offered. See docs/compatibility.md.
compat_tests = \
	tests/compat/test_interface.py \
	tests/compat/test_requests.py \
	tests/compat/test_session.py

released_tests = tests/compat/test_released_command.py tests/compat/test_released_sm.py

dist_doc_DATA += docs/compatibility.md
TESTS += $(compat_tests)
EXTRA_DIST += $(compat_tests) tests/compat/1.0.0 tests/compat/1.1.0 \
	tests/compat/build-released.sh \
	tests/compat/compare.py \
	tests/compat/conftest.py \
	tests/compat/inband.py \
	tests/compat/inband_peer.py \
	tests/compat/interface.py \
	tests/compat/outputs.py \
	tests/compat/play.py \
	tests/compat/record.py \
	tests/compat/release.py \
	tests/compat/scene.py \
	tests/compat/session.py \
	tests/compat/sockets.py \
	$(released_tests) \
	tests/compat/transcript.py

check-released: all
	@$(top_srcdir)/tests/compat/build-released.sh; case $$? in \
	0) $(MAKE) $(AM_MAKEFLAGS) check TESTS='$(released_tests)' VERBOSE=1 \
		check_PROGRAMS= check_LTLIBRARIES= ;; \
	77) echo 'SKIP: check-released needs the git history of the releases' ;; \
	*) exit 1 ;; \
	esac

record-release: all
	@$(AM_TESTS_ENVIRONMENT) PYTHONPATH='$(abs_top_srcdir)/tests/fabric' \
		$(PYTHON) -B $(srcdir)/tests/compat/record.py $(srcdir)/tests/compat/$(VERSION) \
		"$$(git -C $(srcdir) rev-parse HEAD)"

clean-local: clean-released
clean-released:
	rm -rf released $(released_tests:.py=.log) $(released_tests:.py=.trs)

.PHONY: check-released record-release clean-released
