EXTRA_DIST += \
	.ci/run .clang-format .clang-tidy README.md \
	scripts/build scripts/demo scripts/install-packages scripts/lint scripts/packages scripts/test
