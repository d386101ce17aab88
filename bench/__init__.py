"""Populace beside its peers: first whether they agree in law, then how fast each is."""
