"""From files to features: scanning, analysis and training."""
