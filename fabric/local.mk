noinst_LTLIBRARIES += fabric/libfabric.la
fabric_libfabric_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
fabric_libfabric_la_SOURCES = \
	fabric/arena.c fabric/arena.h \
	fabric/directory.c fabric/directory.h \
	fabric/engine.h \
	fabric/index.c fabric/index.h \
	fabric/inventory.c \
	fabric/inventory.h \
	fabric/labels.c \
	fabric/labels.h \
	fabric/learn.c \
	fabric/learn.h \
	fabric/listing.c fabric/listing.h \
	fabric/names.c fabric/names.h \
	fabric/paths.c fabric/paths.h \
	fabric/planned.c \
	fabric/planned.h \
	fabric/pool.c \
	fabric/pool.h \
	fabric/port.h \
	fabric/subnet-topology.c \
	fabric/subnet.c \
	fabric/subnet.h \
	fabric/tiers.c fabric/tiers.h \
	fabric/topology.c fabric/topology.h
