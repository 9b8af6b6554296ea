name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-26]
        python: ["3.11", "3.14"]
        include:
          - { os: ubuntu-24.04, python: "3.12" }
          - { os: ubuntu-24.04, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/prepare
        with:
          python: ${{ matrix.python }}
      - run: python packaging/launch.py check
        if: runner.os == 'Linux'
      - name: Install the players that tests start
        run: sudo apt-get update -qq && sudo apt-get install -y -qq --no-install-recommends vlc-bin vlc-plugin-base mpv mpd mpc
        if: runner.os == 'Linux'
      - run: python packaging/launch.py test -q

  # What `pip install` may give a user this week: the newest releases under the caps, or the lower bounds.
  unpinned:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, python: "3.11", pin: --oldest }
          - { os: ubuntu-24.04, python: "3.13" }
          - { os: ubuntu-24.04, python: "3.14" }
          - { os: windows-2025, python: "3.14" }
          - { os: macos-26, python: "3.14" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/prepare
        with:
          python: ${{ matrix.python }}
      - run: python packaging/pin.py ${{ matrix.pin }}
      - run: git diff packaging/constraints.txt
      - run: python packaging/launch.py test -q

  bundle:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, app: Sidecut, program: Sidecut/sidecut }
          - { os: windows-2025, app: Sidecut, program: Sidecut/sidecut-cli.exe }
          - { os: macos-26, app: Sidecut.app, program: Sidecut.app/Contents/MacOS/sidecut-cli }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/prepare
        with:
          python: "3.11"
      - run: python packaging/launch.py bundle
      - run: python packaging/try_build.py "dist/${{ matrix.program }}"
      - name: Pack it, keeping links and permissions
        run: tar -czf "Sidecut-$RUNNER_OS.tar.gz" -C dist "${{ matrix.app }}"
      - uses: actions/upload-artifact@v7
        with:
          name: Sidecut-${{ runner.os }}
          path: Sidecut-*.tar.gz
