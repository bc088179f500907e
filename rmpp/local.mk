# The plugin, the command and the ibsim layer link the core statically.
noinst_LTLIBRARIES += rmpp/libcore.la
rmpp_libcore_la_SOURCES = \
	rmpp/control.c \
	rmpp/endpoint.c \
	rmpp/ibrmpp.h \
	rmpp/list.h \
	rmpp/receiver.c \
	rmpp/segmenter.c \
	rmpp/sender.c \
	rmpp/status.c \
	rmpp/transfer.c rmpp/transfer.h \
	rmpp/wire.h
rmpp_libcore_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition

lib_LTLIBRARIES += rmpp/libibrmpp.la
rmpp_libibrmpp_la_SOURCES =
rmpp_libibrmpp_la_LIBADD = rmpp/libcore.la
rmpp_libibrmpp_la_LDFLAGS = -version-info 1:0:0 -no-undefined \
	-Wl,--version-script=$(srcdir)/rmpp/libibrmpp.map
EXTRA_rmpp_libibrmpp_la_DEPENDENCIES = rmpp/libibrmpp.map

include_HEADERS += rmpp/ibrmpp.h
pkgconfig_DATA += rmpp/libibrmpp.pc
EXTRA_DIST += rmpp/libibrmpp.map
