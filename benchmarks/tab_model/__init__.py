"""The model in the tab, beside native llama.cpp."""
