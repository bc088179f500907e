noinst_LTLIBRARIES += record/librecord.la
record_librecord_la_SOURCES = \
	record/fields.c record/fields.h \
	record/json.h \
	record/json-cable.c \
	record/json-preview.c \
	record/json-status.c \
	record/state.c record/state.h \
	record/state-1.c record/state-1.h \
	record/status.c record/status.h

# With all that it needs.
RECORD_LIBS = record/librecord.la config/libconfig.la $(CABLE_LIBS) $(JANSSON_LIBS)
