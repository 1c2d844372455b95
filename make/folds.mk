# `make folds` measures what mined rows save on training programs in C that were held back.
#   ENGINES=A,B   default: those that `vmduel bench` takes

.PHONY: folds
folds: $(BUILD)/folds all
	@$< '$(ENGINES)'

$(BUILD)/folds: $(BUILD)/objects/tools/folds/folds.o $(BUILD)/libvmduel.a | $(BUILD)/share
	$(LINK)
