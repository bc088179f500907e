noinst_LTLIBRARIES += record/librecord.la
record_librecord_la_SOURCES = \
	record/cable-fields.c \
	record/codec.c record/codec.h \
	record/fields.c record/fields.h \
	record/inventory.c \
	record/inventory.h \
	record/json.c record/json.h \
	record/listing-fields.c \
	record/layout.c record/layout.h \
	record/preview-fields.c \
	record/state.c record/state.h \
	record/state-1.c \
	record/status.c record/status.h \
	record/status-fields.c

# With all that it needs.
RECORD_LIBS = record/librecord.la plan/libplan.la config/libconfig.la $(CABLE_LIBS) $(JANSSON_LIBS)
