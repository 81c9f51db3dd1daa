name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
          cache: pip
      - run: make tool-data
      - run: make test
      # The tests skip the published values without a folder of corpora; this downloads their two.
      - run: .venv/bin/python benchmarks/published.py
