"""Training the encoder that ships in the package. Making its pictures needs no PyTorch; the rest does."""
