"""The default method: a kernel ELM on a pretrained encoder and on the pen's motion."""
