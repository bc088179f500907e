noinst_LTLIBRARIES += mad/libmad.la
mad_libmad_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
mad_libmad_la_SOURCES = \
	mad/mad.c mad/mad.h \
	mad/sequencer.c mad/sequencer.h
