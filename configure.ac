AC_INIT([trapguard], [1.2.0])
AC_CONFIG_SRCDIR([trap/notice.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([build-config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

m4_ifndef([LT_INIT], [m4_fatal([libtool's macros not found: install libtool])])
m4_ifndef([PKG_PROG_PKG_CONFIG],
	[m4_fatal([pkg-config's macros not found: install pkgconf (Debian) or pkgconf-m4 (RPM)])])

AC_ARG_ENABLE([plugin],
	[AS_HELP_STRING([--disable-plugin],
		[build libibrmpp alone, without the plugin and the command])],
	[], [enable_plugin=yes])
AS_CASE([$enable_plugin], [yes|no], [],
	[AC_MSG_ERROR([--enable-plugin takes yes or no, not $enable_plugin])])

AC_ARG_WITH([opensm],
	[AS_HELP_STRING([--with-opensm=PREFIX],
		[build for the OpenSM installed under PREFIX @<:@/usr@:>@])])
AS_CASE([$with_opensm],
	[""|yes], [tg_osm_prefix=/usr],
	[no], [enable_plugin=no],
	[*" "*], [AC_MSG_ERROR([--with-opensm: libtool cannot use a path with a space])],
	["~/"*], [tg_osm_prefix=`realpath -ms "$HOME/${with_opensm@%:@??}"`],
	[tg_osm_prefix=`realpath -ms "$with_opensm"`])

AC_ARG_ENABLE([werror],
	[AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARN_CFLAGS="-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes"
AS_IF([test "x$enable_werror" = xyes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
AC_SUBST([WARN_CFLAGS])

# Nothing reads /usr/etc.
AS_IF([test "$prefix" = /usr && test "$sysconfdir" = '${prefix}/etc'], [sysconfdir=/etc])

# Not pkg-config's answer: that lies outside the prefix, where `make install` may not write.
AC_ARG_WITH([systemdsystemunitdir],
	[AS_HELP_STRING([--with-systemdsystemunitdir=DIR],
		[where systemd's units go @<:@PREFIX/lib/systemd/system@:>@])],
	[], [with_systemdsystemunitdir=yes])
AS_CASE([$with_systemdsystemunitdir],
	[yes|no|""], [systemdsystemunitdir='${prefix}/lib/systemd/system'],
	[systemdsystemunitdir=$with_systemdsystemunitdir])
AC_SUBST([systemdsystemunitdir])
AM_CONDITIONAL([WITH_SYSTEMD], [test "x$with_systemdsystemunitdir" != xno])

TG_NEED_TOOLCHAIN
# The argument after the version keeps newer macros from stopping without naming a package.
PKG_PROG_PKG_CONFIG([], [:])
AS_IF([test $enable_plugin = yes], [
	TG_NEED_MODULE([GLIB], [glib-2.0 >= 2.56], [libglib2.0-dev], [glib2-devel])
	TG_NEED_MODULE([JANSSON], [jansson >= 2.11], [libjansson-dev], [jansson-devel])
	TG_NEED_MODULE([UMAD], [libibumad], [libibumad-dev], [rdma-core-devel])
	TG_NEED_MODULE([MAD], [libibmad], [libibmad-dev], [rdma-core-devel])
	TG_NEED_MODULE([NETDISC], [libibnetdisc], [libibnetdisc-dev], [rdma-core-devel])
	TG_NEED_CSV
	TG_NEED_MODULE([CURSES], [ncursesw], [libncurses-dev], [ncurses-devel])
	TG_NEED_MODULE([SMARTCOLS], [smartcols >= 2.32], [libsmartcols-dev], [libsmartcols-devel])
	TG_OPENSM
	have_umad=yes have_mad=yes have_glib=yes have_pytest=yes
], [
	PKG_CHECK_MODULES([UMAD], [libibumad], [have_umad=yes], [have_umad=no])
	# These only decide whether `ibsim-rmpp --strict` is built, and which tests can run.
	PKG_CHECK_MODULES([MAD], [libibmad], [have_mad=yes], [have_mad=no])
	PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.56], [have_glib=yes], [have_glib=no])
	AS_IF([test -n "$PKG_CONFIG" && /usr/bin/python3 -c 'import pytest' 2>/dev/null],
		[have_pytest=yes], [have_pytest=no])
])
TG_STOP_IF_MISSING
AM_CONDITIONAL([WITH_PLUGIN], [test $enable_plugin = yes])
AM_CONDITIONAL([WITH_UMAD], [test $have_umad = yes])
AM_CONDITIONAL([WITH_GLIB], [test $have_glib = yes])
AM_CONDITIONAL([WITH_STRICT], [test $have_mad = yes && test $have_glib = yes])
AM_CONDITIONAL([WITH_PYTEST], [test $have_pytest = yes])

AC_PROG_CC
AC_PROG_AWK
AC_PROG_SED
AM_PROG_AR
LT_INIT([disable-static])

AS_IF([test $enable_plugin = yes], [
	AC_MSG_CHECKING([for glibc 2.28 or later])
	AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#include <features.h>
#if !__GLIBC_PREREQ(2, 28)
#error
#endif
	]])], [AC_MSG_RESULT([yes])], [AC_MSG_ERROR([the plugin needs glibc 2.28 or later])])
	# From rdma-core 56, for adapters that have one device for SMPs and one for other MADs.
	tg_libs=$LIBS LIBS="$LIBS $UMAD_LIBS"
	AC_CHECK_FUNCS([umad_get_smi_gsi_pair_by_ca_name])
	LIBS=$tg_libs
])

AC_CONFIG_FILES([Makefile rmpp/libibrmpp.pc])
AC_CONFIG_FILES([rmpp/umad/libibrmpp-umad.pc])
AC_OUTPUT

AS_IF([test $enable_plugin = yes], [
	AC_MSG_NOTICE([the plugin will be built for $tg_osm_version, in $tg_osm_prefix])
	TG_WARN_OF_OTHER_OPENSM
	TG_WARN_OF_LIBDIR
], [test $have_umad = yes], [
	AC_MSG_NOTICE([building libibrmpp, its libibumad transport and the ibsim layer])
], [
	AC_MSG_NOTICE([building libibrmpp alone; its transport and the ibsim layer need pkg-config and libibumad-dev (Debian) or rdma-core-devel (RPM)])
])
