TESTS += tests/soak/test_soak.py
EXTRA_DIST += tests/soak/churn.py tests/soak/soak.py tests/soak/test_soak.py

.PHONY: soak
# SOAK_TRAPS=N and SOAK_SEED=N change the length and the order of the run.
soak: all
	@$(AM_TESTS_ENVIRONMENT) PYTHONPATH='$(abs_top_srcdir)/tests/fabric' \
		$(PYTHON) -B $(srcdir)/tests/soak/soak.py \
		$${SOAK_TRAPS:+--traps "$$SOAK_TRAPS"} $${SOAK_SEED:+--seed "$$SOAK_SEED"}
