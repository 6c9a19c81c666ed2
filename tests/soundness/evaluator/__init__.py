"""The claim language once more, on finite models. Nothing in this folder imports verify."""
