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

$(BUILD)/libtests.a: $(TEST_SUPPORT)
	@mkdir -p $(@D)
	$(ARCHIVE)

.SECONDEXPANSION:
$(TEST_SUITES:%=$(BUILD)/test-%): $(BUILD)/test-%: $$(call suite_objects,$$*) $(BUILD)/libtests.a \
		$(BUILD)/libvmduel.a | $(BUILD)/share
	$(LINK) -lcriterion

-include $(wildcard $(BUILD)/objects/tests/*/*.d)
