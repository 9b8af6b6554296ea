"""Audio to numbers: decoding, descriptors, timbre and i-vectors."""
