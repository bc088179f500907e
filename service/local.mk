# The forms that the plugin and the command share.
noinst_LTLIBRARIES += service/libforms.la
service_libforms_la_SOURCES = service/backend.h service/json.c service/json.h
service_libforms_la_LIBADD = $(JANSSON_LIBS)

noinst_LTLIBRARIES += service/libservice.la
service_libservice_la_SOURCES = service/history.c service/history.h
service_libservice_la_SOURCES += service/services.c service/services.h
service_libservice_la_LIBADD = service/libforms.la
