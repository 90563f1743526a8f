"""Training the encoder that ships in the package. Only `network` and `training` need PyTorch."""
