# `make model-sizes` compares the code of two models with that of the real machines.

.PHONY: model-sizes
model-sizes: $(BUILD)/function-sizes all
	@tools/sizes/compare.sh $(BUILD)

$(BUILD)/function-sizes: $(BUILD)/objects/tools/sizes/functions.o $(BUILD)/libvmduel.a | $(BUILD)/share
	$(LINK)
