name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - run: .ci/run

  full:
    runs-on: ubuntu-latest
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v6
      - run: .ci/full
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: quick-report
          path: |
            reports/
            !reports/sample/
            bakeoff-regressions/
            fuzz/artifacts/

  # What `.ci/platforms` can only emulate or compile.
  worker:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - run: cargo test --locked --no-fail-fast -p bakeoff --features bench --test check --test strict --test bench
      - run: cargo bench --locked -- --quick

  oldest-rust:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.88 1.89 --profile minimal
      - run: cargo +1.88 check --locked -p bakeoff
      - run: cargo +1.89 check --locked -p bakeoff-impls -p bakeoff-cli

  # A problem is measured on one machine, so its times stay comparable.
  bench:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        problem: [hilbert, hilbert-encode, hilbert-64, hilbert-encode-64, queue, robot]
    steps:
      - uses: actions/checkout@v6
      - run: scripts/install-tools
      - run: cargo bench -- "$PROBLEM/" --out "$PWD/results"
        env:
          PROBLEM: ${{ matrix.problem }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: results-${{ matrix.problem }}
          path: results/

  report:
    needs: bench
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          pattern: results-*
          path: results
      - run: cargo run -p bakeoff-cli -- report results/*/results.json --out report
      - name: Post the summary
        if: always()
        run: cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: report/
