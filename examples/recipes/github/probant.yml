# Copy to .github/workflows/. It expects your cases in cases.jsonl, and probant in requirements.txt.
name: Check answers

on: pull_request

permissions:
  contents: read

jobs:
  probant:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install -r requirements.txt
      - name: Keep the model between runs
        uses: actions/cache@v4
        with:
          path: ~/.cache/probant
          key: probant-${{ hashFiles('requirements.txt') }}
      - name: Check
        shell: bash
        run: >-
          probant batch cases.jsonl -o results.jsonl --max-flagged 5% --max-not-found 20% --allow-uncertain
          2>&1 | tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v5
        if: always()
        with:
          name: probant-results
          path: results.jsonl
