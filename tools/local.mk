bin_PROGRAMS += tools/trapguard
tools_trapguard_SOURCES = \
	tools/check-config.c \
	tools/capabilities.c tools/capabilities.h \
	tools/client.c tools/client.h \
	tools/client-connect.c tools/client-connect.h \
	tools/client-map.c tools/client-map.h \
	tools/command.c tools/command.h \
	tools/counters.c tools/counters.h \
	tools/demo.c \
	tools/filter.c tools/filter.h \
	tools/inband.c tools/inband.h \
	tools/listen.c \
	tools/names.c tools/names.h \
	tools/local.c tools/local.h tools/local-mad.c \
	tools/local-sim.c tools/local-sim.h \
	tools/order.c tools/order.h tools/disable.c tools/mute.c tools/release.c tools/reload.c \
	tools/printer.c tools/printer.h \
	tools/hints.c tools/hints.h \
	tools/probe.c tools/probe.h tools/probe-link.c tools/probe-link.h \
	tools/process.c tools/process.h \
	tools/repeats.c tools/repeats.h \
	tools/sa.c tools/sa.h \
	tools/send.c \
	tools/subscription.c tools/subscription.h \
	tools/writer.c tools/writer.h \
	tools/main.c
tools_trapguard_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) $(UMAD_CFLAGS) $(MAD_CFLAGS) \
	$(OPENSM_CFLAGS) -DLIBDIR='"$(libdir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
tools_trapguard_LDADD = inband/libinband.la rmpp/umad/libtransport.la rmpp/libcore.la \
	service/libforms.la config/libconfig.la trap/libtrap.la \
	$(GLIB_LIBS) $(JANSSON_LIBS) $(UMAD_LIBS) $(MAD_LIBS) $(OPENSM_LIBS)
