# `make passes` measures what each pass of the optimiser is worth on the training programs.
#   ENGINES=A,B   default: those that `vmduel bench` takes
#   PASSES=...    only these

.PHONY: passes
passes: $(BUILD)/worth all
	@$< '$(ENGINES)' $(PASSES)

$(BUILD)/worth: $(BUILD)/objects/tools/passes/worth.o $(BUILD)/libvmduel.a | $(BUILD)/share
	$(LINK)
