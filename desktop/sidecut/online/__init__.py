"""The web services, one module each: the only code that uses the network."""
