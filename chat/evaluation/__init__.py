"""Scoring a tier on labelled cases."""
