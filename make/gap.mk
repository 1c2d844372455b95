# `make stack-gap` compares the hot stack code of the training programs with the shortest code that
# an exhaustive search finds.

.PHONY: stack-gap
stack-gap: $(BUILD)/stack-gap all
	@$< s16 s8

$(BUILD)/stack-gap: $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard tools/gap/*.c)) \
		$(BUILD)/libvmduel.a | $(BUILD)/share
	$(LINK)
