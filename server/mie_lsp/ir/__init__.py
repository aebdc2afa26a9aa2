"""The IR that both forms lower to: ops, blocks, regions, registers, types and attributes."""
