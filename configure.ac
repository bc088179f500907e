AC_INIT([trapguard], [1.0.0])
AC_CONFIG_SRCDIR([trap/notice.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([build-config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_PROG_SED
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror],
	[AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARN_CFLAGS="-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes"
AS_IF([test "x$enable_werror" = xyes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
AC_SUBST([WARN_CFLAGS])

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

TG_NEED_MODULE([GLIB], [glib-2.0], [libglib2.0-dev], [glib2-devel])
TG_NEED_MODULE([JANSSON], [jansson], [libjansson-dev], [jansson-devel])
TG_NEED_MODULE([UMAD], [libibumad], [libibumad-dev], [rdma-core-devel])
TG_NEED_MODULE([MAD], [libibmad], [libibmad-dev], [rdma-core-devel])
TG_NEED_MODULE([CURSES], [ncursesw], [libncurses-dev], [ncurses-devel])
TG_OPENSM

AC_CONFIG_FILES([Makefile rmpp/libibrmpp.pc])
AC_CONFIG_FILES([rmpp/umad/libibrmpp-umad.pc])
AC_OUTPUT
