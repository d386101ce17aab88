"""Writes docs/reference from the source's comments, and checks the manual."""
