# One non-recursive build: each folder adds its targets in its own local.mk.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) $(GLIB_CFLAGS) $(JANSSON_CFLAGS) \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56 \
	-DTG_VERSION='"$(VERSION)"'
AM_CFLAGS = -std=gnu11 -pthread $(WARN_CFLAGS)

bin_PROGRAMS =
check_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
dist_man_MANS =
include_HEADERS =
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA =
TESTS =
CLEANFILES =
EXTRA_DIST =

include rmpp/local.mk
include examples/local.mk
include man/local.mk
include tests/local.mk

if WITH_UMAD
include rmpp/umad/local.mk
include sim/local.mk
endif

if WITH_GLIB
include tests/unit/rmpp.mk
endif

if !WITH_PLUGIN
dist-hook:
	@echo 'With --disable-plugin the tarball would lack files: configure without it.' >&2; exit 1
endif

if WITH_PLUGIN
include trap/local.mk
include fabric/local.mk
include mad/local.mk
include route/local.mk
include cable/local.mk
include config/local.mk
include plan/local.mk
include record/local.mk
include history/local.mk
include service/local.mk
include core/local.mk
include standalone/local.mk
include plugin/local.mk
include tools/local.mk
include scripts/local.mk
include packaging/local.mk
include tests/unit/local.mk
include tests/fabric/local.mk
include tests/compat/local.mk
include tests/fuzz/local.mk
include tests/sanitize/local.mk
include tests/interop/local.mk
include tests/kernel/local.mk
include tests/bench/local.mk
include tests/soak/local.mk
endif
