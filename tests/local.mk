# Every test program speaks TAP, so `make check` counts cases and not files.
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
AM_TESTS_ENVIRONMENT = \
	export TG_SRCDIR='$(abs_top_srcdir)' TG_BUILDDIR='$(abs_top_builddir)';
