# The Criterion tests. Each folder of tests/ that holds *_test.c files is one program, such as
# build/test-front; tests/support/ is linked into all of them.

TEST_SOURCES := $(wildcard tests/*/*_test.c)
TEST_SUITES := $(sort $(patsubst tests/%/,%,$(dir $(TEST_SOURCES))))
TEST_SUPPORT = $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard tests/support/*.c))
suite_objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard tests/$(1)/*.c))

.PHONY: test $(TEST_SUITES:%=test-%)
test: $(TEST_SUITES:%=test-%)

$(TEST_SUITES:%=test-%): test-%: $(BUILD)/test-% all
	$(call step,TEST,$*) VMDUEL_CACHE=$(abspath $(BUILD))/test-cache $< $(TEST_FLAGS)

# The real perf over a mock PMU. The library loads into perf, so it takes no sanitizer from CFLAGS.
MOCK_PMU = $(BUILD)/mock-pmu/perf $(BUILD)/mock-pmu/libmock-pmu.so
test-bench $(BROWSER_TESTS): $(MOCK_PMU)

$(BUILD)/mock-pmu/perf: tests/pmu/perf.sh
	@install -D $< $@

$(BUILD)/mock-pmu/libmock-pmu.so: tests/pmu/mock_pmu.c tests/pmu/mock_pmu.h
	@mkdir -p $(@D)
	$(call step,CC,$<) $(CC) $(PROJECT_FLAGS) -O1 -U_FORTIFY_SOURCE -shared -fPIC $< -ldl -o $@

$(BUILD)/libtests.a: $(TEST_SUPPORT)
	@mkdir -p $(@D)
	$(ARCHIVE)

.SECONDEXPANSION:
$(TEST_SUITES:%=$(BUILD)/test-%): $(BUILD)/test-%: $$(call suite_objects,$$*) $(BUILD)/libtests.a \
		$(BUILD)/libvmduel.a | $(BUILD)/share
	$(LINK) -lcriterion

-include $(wildcard $(BUILD)/objects/tests/*/*.d $(BUILD)/objects/tools/*/*.d)
