"""Drawing a report. Nothing here computes or judges."""
