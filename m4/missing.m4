# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What is missing is collected, so that one run names all of it.

# TG_MISSING(what, Debian packages, RPM packages)
AC_DEFUN([TG_MISSING], [
	tg_missing="$tg_missing
  $1: $2 (Debian), $3 (RPM)"
	tg_missing_deb="$tg_missing_deb $2"
	tg_missing_rpm="$tg_missing_rpm $3"
])

AC_DEFUN([TG_STOP_IF_MISSING], [
	AS_IF([test -n "$tg_missing"], [
		tg_missing_deb=`printf '%s\n' $tg_missing_deb | sort -u`
		tg_missing_rpm=`printf '%s\n' $tg_missing_rpm | sort -u`
		tg_missing_deb=`echo $tg_missing_deb`
		tg_missing_rpm=`echo $tg_missing_rpm`
		AC_MSG_ERROR([not found:$tg_missing
To install what is missing:
  apt-get install $tg_missing_deb
  dnf install $tg_missing_rpm])
	])
])

# TG_NEED_MODULE(prefix, pkg-config module, Debian package, RPM package)
AC_DEFUN([TG_NEED_MODULE], [
	PKG_CHECK_MODULES([$1], [$2], [], [
		AS_IF([test -z "$PKG_CONFIG$tg_pkg_config_named"], [
			tg_pkg_config_named=yes
			TG_MISSING([pkg-config, which finds the libraries below], [pkgconf],
				[pkgconf-pkg-config])
		])
		TG_MISSING([$2], [$3], [$4])
	])
])

# Sets tg_cc_works. It comes before AC_PROG_CC, which would stop without naming a package.
AC_DEFUN([TG_NEED_TOOLCHAIN], [
	AC_CHECK_PROGS([tg_make], [$MAKE make gmake])
	AS_IF([test -z "$tg_make"], [TG_MISSING([GNU make], [make], [make])])

	tg_cc=$CC
	AC_CHECK_TOOLS([tg_cc], [gcc cc clang], [false])
	AC_MSG_CHECKING([whether a C program can be built])
	printf '%s\n' '@%:@include <stdio.h>' 'int main(void) { return puts(""); }' >conftest.c
	AS_IF([$tg_cc $CPPFLAGS $CFLAGS $LDFLAGS -o conftest conftest.c >&AS_MESSAGE_LOG_FD 2>&1],
		[tg_cc_works=yes], [tg_cc_works=no])
	rm -f conftest conftest.c
	AC_MSG_RESULT([$tg_cc_works])
	AS_IF([test $tg_cc_works = no],
		[TG_MISSING([a working C compiler, see config.log], [gcc libc6-dev],
			[gcc glibc-devel])])
])

# libcsv has no file for pkg-config.
AC_DEFUN([TG_NEED_CSV], [
	AC_MSG_CHECKING([for libcsv])
	printf '%s\n' '@%:@include <csv.h>' 'int main(void) { return !csv_strerror(0); }' >conftest.c
	AS_IF([$tg_cc $CPPFLAGS $CFLAGS $LDFLAGS -o conftest conftest.c -lcsv >&AS_MESSAGE_LOG_FD 2>&1],
		[AC_MSG_RESULT([yes])],
		[AC_MSG_RESULT([no])
		TG_MISSING([libcsv], [libcsv-dev], [libcsv-devel])])
	rm -f conftest conftest.c
	AC_SUBST([CSV_LIBS], [-lcsv])
])
