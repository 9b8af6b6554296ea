name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, app: Sidecut, program: Sidecut/sidecut }
          - { os: windows-latest, app: Sidecut, program: Sidecut/sidecut-cli.exe }
          - { os: macos-latest, app: Sidecut.app, program: Sidecut.app/Contents/MacOS/sidecut-cli }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Qt's system libraries, and run the checks and tests
        if: runner.os == 'Linux'
        run: |
          sudo python3 -c "import sys; sys.path[0] = 'packaging'; import launch; launch.provide_system_libraries()"
          .ci/run
      - run: python packaging/launch.py bundle
      - run: python packaging/try_build.py "dist/${{ matrix.program }}"
      - name: Pack it, keeping links and permissions
        run: tar -czf "Sidecut-$RUNNER_OS.tar.gz" -C dist "${{ matrix.app }}"
      - uses: actions/upload-artifact@v4
        with:
          name: Sidecut-${{ runner.os }}
          path: Sidecut-*.tar.gz
