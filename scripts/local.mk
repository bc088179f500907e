EXTRA_DIST += \
	.ci/run .clang-format .clang-tidy README.md mypy.ini \
	scripts/build scripts/demo scripts/install-packages scripts/lint scripts/packages scripts/test
