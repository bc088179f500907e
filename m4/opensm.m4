# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# OpenSM ships no pkg-config file.

# Sets OPENSM_CFLAGS, OPENSM_LIBS and tg_osm_version. Files are looked for by name, since the
# compiler would quietly fall back on the system's OpenSM.
AC_DEFUN([TG_OPENSM], [
	AC_MSG_CHECKING([for OpenSM's headers in $tg_osm_prefix])
	tg_osm_include=$tg_osm_prefix/include/infiniband
	tg_osm_version=`sed -n 's/^@%:@define OSM_VERSION "\(.*\)".*/\1/p' \
		"$tg_osm_include/opensm/osm_version.h" 2>&AS_MESSAGE_LOG_FD`
	test -f "$tg_osm_include/opensm/osm_config.h" || tg_osm_version=
	AC_MSG_RESULT([${tg_osm_version:-no}])
	AS_IF([test -z "$tg_osm_version"],
		[TG_MISSING([OpenSM's headers in $tg_osm_include, see --with-opensm],
			[libopensm-dev], [opensm-devel])],
		[! grep '^@%:@define OSM_VENDOR_INTF_OPENIB' "$tg_osm_include/opensm/osm_config.h" \
			>/dev/null],
		[AC_MSG_ERROR([the OpenSM in $tg_osm_prefix was not built for libibumad: configure it with --with-osmv=openib])])
	AC_SUBST([OPENSM_CFLAGS], ["-isystem $tg_osm_include"])
	AS_IF([test $tg_cc_works = yes], [_TG_OSMCOMP])
])

AC_DEFUN([_TG_OSMCOMP], [
	AC_MSG_CHECKING([for libosmcomp in $tg_osm_prefix])
	tg_multiarch=`$tg_cc -print-multiarch 2>/dev/null`
	tg_osm_libdir=
	for tg_dir in ${tg_multiarch:+lib/$tg_multiarch} lib64 lib; do
		AS_IF([test -f "$tg_osm_prefix/$tg_dir/libosmcomp.so"],
			[tg_osm_libdir=$tg_osm_prefix/$tg_dir; break])
	done
	AC_MSG_RESULT([${tg_osm_libdir:-no}])
	AS_IF([test -z "$tg_osm_libdir"],
		[TG_MISSING([OpenSM's libosmcomp.so under $tg_osm_prefix], [libopensm-dev],
			[opensm-devel])])
	OPENSM_LIBS=-losmcomp
	AS_IF([test "$tg_osm_prefix" != /usr],
		[OPENSM_LIBS="-L$tg_osm_libdir -Wl,-rpath,$tg_osm_libdir $OPENSM_LIBS"])
	AC_SUBST([OPENSM_LIBS])
])

# The binary is searched and not run: it is a subnet manager.
AC_DEFUN([TG_WARN_OF_OTHER_OPENSM], [
	tg_opensm=$tg_osm_prefix/sbin/opensm
	AS_IF([test -r "$tg_opensm" && ! grep -Fw "$tg_osm_version" "$tg_opensm" >/dev/null 2>&1],
		[AC_MSG_WARN([$tg_opensm is not $tg_osm_version, as the headers are, and will refuse the plugin])])
])

# opensm opens libtrapguard.so by that name alone, so only the loader's own search finds it.
AC_DEFUN([TG_WARN_OF_LIBDIR], [
	tg_libdir=`test "$prefix" = NONE && prefix=$ac_default_prefix
		test "$exec_prefix" = NONE && exec_prefix=$prefix
		eval "tg_dir=\"$libdir\""; eval "realpath -m \"$tg_dir\""`
	tg_libc=`$CC -print-file-name=libc.so.6`
	tg_libc=`realpath -m "$tg_libc"`
	# libc's folder, the one above it where there is multiarch, and opensm's run path.
	tg_searched=`realpath -m "${tg_libc%/*}" ${tg_multiarch:+/usr/lib} "$tg_osm_libdir"`
	tg_cached=`realpath -m / $sys_lib_dlsearch_path_spec`
	AS_IF([echo "$tg_searched" | grep -Fx "$tg_libdir" >/dev/null], [],
		[echo "$tg_cached" | grep -Fx "$tg_libdir" >/dev/null],
		[AC_MSG_NOTICE([run ldconfig after make install, so that opensm finds the plugin in $tg_libdir])],
		[AC_MSG_WARN([opensm will not find the plugin in $tg_libdir: use --libdir=$tg_osm_libdir, or see docs/install.md])])
])
