# ibrmpp-umad.h includes <ibrmpp.h>, as it does once installed.
AM_CPPFLAGS += -I$(abs_top_srcdir)/rmpp

# To link it statically, add rmpp/libcore.la.
noinst_LTLIBRARIES += rmpp/umad/libtransport.la
rmpp_umad_libtransport_la_SOURCES = \
	rmpp/umad/address.c \
	rmpp/umad/capture.c rmpp/umad/capture.h \
	rmpp/umad/ibrmpp-umad.h \
	rmpp/umad/loop.c \
	rmpp/umad/open.c \
	rmpp/umad/pkey.h rmpp/umad/simulator.h rmpp/umad/transport.h \
	rmpp/umad/wire.c
rmpp_umad_libtransport_la_CPPFLAGS = $(AM_CPPFLAGS) $(UMAD_CFLAGS)
rmpp_umad_libtransport_la_LIBADD = $(UMAD_LIBS)

lib_LTLIBRARIES += rmpp/umad/libibrmpp-umad.la
rmpp_umad_libibrmpp_umad_la_SOURCES =
rmpp_umad_libibrmpp_umad_la_LIBADD = rmpp/umad/libtransport.la rmpp/libibrmpp.la
rmpp_umad_libibrmpp_umad_la_LDFLAGS = -version-info 1:0:0 -no-undefined \
	-Wl,--version-script=$(srcdir)/rmpp/umad/libibrmpp-umad.map
EXTRA_rmpp_umad_libibrmpp_umad_la_DEPENDENCIES = rmpp/umad/libibrmpp-umad.map

include_HEADERS += rmpp/umad/ibrmpp-umad.h
pkgconfig_DATA += rmpp/umad/libibrmpp-umad.pc
EXTRA_DIST += rmpp/umad/libibrmpp-umad.map

# -no-install, since libtool's wrapper script would itself attach to the simulator.
check_PROGRAMS += rmpp/umad/list-nodes
rmpp_umad_list_nodes_SOURCES = rmpp/umad/list-nodes.c
rmpp_umad_list_nodes_CPPFLAGS = $(AM_CPPFLAGS) $(UMAD_CFLAGS) -I$(abs_top_srcdir)/rmpp/umad
rmpp_umad_list_nodes_LDADD = rmpp/umad/libibrmpp-umad.la rmpp/libibrmpp.la
rmpp_umad_list_nodes_LDFLAGS = -no-install

rmpp_examplesdir = $(docdir)/examples
dist_rmpp_examples_DATA = rmpp/umad/list-nodes.c
