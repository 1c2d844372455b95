# Checks on the code itself. `make lint-tidy LINT_C=FILE` checks one file.

CODE := $(sort $(shell find .ci compiler dashboards make packaging runner support tests tools vms workloads \
	-name node_modules -prune -o -type f -print))
LINT_C ?= $(filter %.c %.h,$(CODE))
JOBS ?= $(shell nproc)

SANITIZE_BUILD = $(BUILD)/sanitize
SANITIZE_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_REPORTS = $(abspath $(SANITIZE_BUILD))/reports

.PHONY: format lint lint-format lint-includes lint-tidy lint-scripts lint-clang sanitize

format: $(PAGE_PACKAGES)
	@clang-format-19 -i $(LINT_C)
	$(PAGE_TOOL)/prettier --log-level warn --write $(PRETTIER_FILES)

lint: lint-format lint-includes lint-scripts lint-dashboards lint-clang lint-tidy

lint-format:
	@clang-format-19 --dry-run --Werror $(LINT_C)

lint-includes:
	@make/includes.sh $(filter %.c %.h,$(CODE))

lint-scripts:
	luacheck --quiet --no-color $(filter %.lua,$(CODE))
	shellcheck .ci/run $(filter %.sh %.bash,$(CODE))

# The workloads' C is guest code, with headers of its own. No file of ours includes the parts of an
# emitted one.
TIDY_FILES = $(filter-out workloads/%,$(filter %.c,$(LINT_C))) $(filter vms/emit/parts/%,$(LINT_C))
lint-tidy:
	@printf '%s\n' $(TIDY_FILES) | xargs -P $(JOBS) -I FILE clang-tidy-19 --quiet FILE \
		-- $(PROJECT_FLAGS) $(JIT_FLAGS) -fno-caret-diagnostics

# The program must build without a warning under clang too.
lint-clang:
	$(MAKE) --silent -j$(JOBS) BUILD=$(BUILD)/clang CC=clang-19 CFLAGS=-O1 $(BUILD)/clang/vmduel

# Reports go to files, since neither Criterion nor a test that expects a failing command would take
# a leak for a failure. gcc 12's runtime guesses the size of a loaded library's thread-local storage,
# and its leak check can crash on a wrong guess, so it is told not to.
sanitize: all
	rm -rf $(SANITIZE_REPORTS) && mkdir -p $(SANITIZE_REPORTS)
	ln -sfn ../modules $(SANITIZE_BUILD)/modules
	ASAN_OPTIONS=log_path=$(SANITIZE_REPORTS)/asan:intercept_tls_get_addr=0 G_SLICE=always-malloc \
	UBSAN_OPTIONS=log_path=$(SANITIZE_REPORTS)/ubsan:print_stacktrace=1 \
	$(MAKE) --keep-going BUILD=$(SANITIZE_BUILD) PREBUILT= CFLAGS='$(SANITIZE_FLAGS)' \
		$(TEST_SUITES:%=test-%); \
	status=$$?; ! grep -rh '' $(SANITIZE_REPORTS) && exit $$status
