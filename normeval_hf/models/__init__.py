"""Encoders, classifiers, cross-validation and significance."""
