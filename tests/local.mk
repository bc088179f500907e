# Every test program speaks TAP, so `make check` counts cases and not files.
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
# Before 2.62, GLib needs to be asked for it.
LOG_COMPILER = $(SHELL) -c 'exec "$$0" --tap'
AM_TESTS_ENVIRONMENT = \
	export TG_SRCDIR='$(abs_top_srcdir)' TG_BUILDDIR='$(abs_top_builddir)';

# Debian's own interpreter is the one that sees python3-pytest.
PYTHON = /usr/bin/python3
TEST_EXTENSIONS = .py
PY_LOG_DRIVER = $(LOG_DRIVER)
PY_LOG_COMPILER = $(PYTHON) -B $(top_srcdir)/tests/fabric/tap.py
