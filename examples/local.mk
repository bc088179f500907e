# The examples include <ibrmpp.h>, as a program outside this tree does.
check_PROGRAMS += examples/rmpp-pair
examples_rmpp_pair_CPPFLAGS = -I$(abs_top_srcdir)/rmpp
examples_rmpp_pair_LDADD = rmpp/libibrmpp.la

examplesdir = $(docdir)/examples
dist_examples_DATA = examples/rmpp-pair.c

if WITH_PYTEST
TESTS += tests/unit/test_rmpp_install.py
endif
EXTRA_DIST += tests/unit/test_rmpp_install.py
