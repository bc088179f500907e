EXTRA_DIST += packaging/trapguard.spec \
	debian/changelog debian/control debian/copyright debian/rules debian/source/format \
	debian/ibsim-rmpp.install \
	debian/libibrmpp-dev.examples debian/libibrmpp-dev.install \
	debian/libibrmpp-umad1.install debian/libibrmpp-umad1.symbols \
	debian/libibrmpp1.install debian/libibrmpp1.symbols \
	debian/trapguard-tools.install debian/trapguard-tools.prerm \
	debian/trapguard.install debian/trapguard.lintian-overrides debian/trapguard.triggers

# What a package build runs: the C unit tests, which need neither Python nor a fabric.
unit_tests = $(filter tests/unit/test-%,$(TESTS))
check-unit:
	@$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(unit_tests)' check_PROGRAMS='$(unit_tests)' \
		check_LTLIBRARIES=

dist-hook: check-package-versions
check-package-versions:
	@head -n 1 $(srcdir)/debian/changelog | grep -qF '($(VERSION))' || \
		{ echo 'debian/changelog does not begin with $(VERSION)' >&2; exit 1; }
	@grep -qx 'Version: *$(VERSION)' $(srcdir)/packaging/trapguard.spec || \
		{ echo 'packaging/trapguard.spec is not for $(VERSION)' >&2; exit 1; }

.PHONY: check-unit check-package-versions
