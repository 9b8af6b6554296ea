"""Audio analysis: decoding, feature extraction, i-vectors and the sound embedding."""
