name: Prepare
description: Installs Python, and on Linux the system libraries that Qt needs.

inputs:
  python:
    description: The version of Python.
    required: true

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python }}
    - if: runner.os == 'Linux'
      shell: bash
      working-directory: packaging
      run: sudo python3 -B -c "import launch; launch.provide_system_libraries()"
