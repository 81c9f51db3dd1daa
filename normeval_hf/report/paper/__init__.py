"""A results section for LaTeX: tables, figures, methods and references."""
