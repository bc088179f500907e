# TG_MISSING(what, Debian package, RPM package)
AC_DEFUN([TG_MISSING],
	[AC_MSG_ERROR([$1 not found: install $2 (Debian) or $3 (RPM)])])

# TG_NEED_MODULE(prefix, pkg-config module, Debian package, RPM package)
AC_DEFUN([TG_NEED_MODULE],
	[PKG_CHECK_MODULES([$1], [$2], [], [TG_MISSING([$2], [$3], [$4])])])

# Sets OPENSM_CFLAGS and OPENSM_LIBS. OpenSM ships no pkg-config file.
AC_DEFUN([TG_OPENSM], [
	OPENSM_CFLAGS="-isystem /usr/include/infiniband"
	OPENSM_LIBS="-losmcomp"
	tg_cppflags=$CPPFLAGS
	CPPFLAGS="$CPPFLAGS $OPENSM_CFLAGS"
	AC_CHECK_HEADER([opensm/osm_config.h], [],
		[TG_MISSING([OpenSM's headers], [libopensm-dev], [opensm-devel])])
	CPPFLAGS=$tg_cppflags
	AC_SUBST([OPENSM_CFLAGS])
	AC_SUBST([OPENSM_LIBS])
])
