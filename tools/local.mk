bin_PROGRAMS += tools/trapguard
tools_trapguard_SOURCES = \
	tools/command.c tools/command.h \
	tools/main.c
tools_trapguard_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) $(UMAD_CFLAGS) $(MAD_CFLAGS) \
	$(OPENSM_CFLAGS)
tools_trapguard_LDADD =  trap/libtrap.la \
	$(GLIB_LIBS) $(JANSSON_LIBS) $(UMAD_LIBS) $(MAD_LIBS) $(OPENSM_LIBS)
