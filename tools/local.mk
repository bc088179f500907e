bin_PROGRAMS += tools/trapguard
tools_trapguard_SOURCES = \
	tools/check-config.c tools/check-config.h \
	tools/capabilities.c tools/capabilities.h \
	tools/client.c tools/client.h \
	tools/client-connect.c tools/client-connect.h \
	tools/client-map.c tools/client-map.h \
	tools/command.c tools/command.h \
	tools/counters.c tools/counters.h \
	tools/demo.c \
	tools/doctor.c tools/doctor.h tools/doctor-files.c tools/doctor-plugin.c \
	tools/doctor-loader.c tools/doctor-loader.h tools/doctor-process.c tools/doctor-process.h \
	tools/explain.c tools/explain.h tools/explain-json.c tools/explain-text.c \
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
	$(GLIB_LIBS) $(JANSSON_LIBS) $(UMAD_LIBS) $(MAD_LIBS) $(OPENSM_LIBS) -ldl

# The views, and --exec.
tools_trapguard_SOURCES += \
	tools/choices.c tools/choices.h \
	tools/events.c \
	tools/events-since.c tools/events-since.h \
	tools/exec.c tools/exec.h \
	tools/feed.c tools/feed.h \
	tools/format.c tools/format.h \
	tools/helper-thread.c tools/helper-thread.h \
	tools/ports.c \
	tools/rows.c tools/rows.h \
	tools/shell.c tools/shell.h \
	tools/status.c \
	tools/subscribers.c \
	tools/summary.c tools/summary.h \
	tools/table.c tools/table.h \
	tools/top.c \
	tools/top-screen.c tools/top-screen.h \
	tools/top-trends.c tools/top-trends.h
tools_trapguard_CPPFLAGS += $(CURSES_CFLAGS)
tools_trapguard_LDADD += $(CURSES_LIBS)
EXTRA_DIST += docs/json.md
