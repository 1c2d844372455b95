# `make peers` times our engines beside whichever peers of vms/peers.ini are on PATH.
# docs/peers.md has the method.
#   ENGINES=A,B     ours (default: `peers` in vms/defaults.ini)
#   WORKLOADS=...   names, scripts, programs, or folders of workloads (default: all shipped)
#   PEERS=A,B       only these peers
#   PEERS_FLAGS=... more options of `vmduel peers`

peers_scripts = $(wildcard $(1)/*.lua $(1)/*/*.lua)
peers_expand = $(or $(call peers_scripts,$(1)),$(wildcard $(1)/*.vmc $(1)/*.wasm),$(1))

.PHONY: peers
peers: all
	@$(BUILD)/vmduel peers $(foreach each,$(WORKLOADS),$(call peers_expand,$(each))) \
		$(if $(ENGINES),--on '$(ENGINES)') $(if $(PEERS),--peers '$(PEERS)') $(PEERS_FLAGS)
