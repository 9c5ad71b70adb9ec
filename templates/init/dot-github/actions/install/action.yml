name: Install registry-site
description: From this repository if it holds the program's source, and otherwise from requirements.txt.

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        if [ -d src/registry_site ]; then
          requirement=(.)
        elif grep -qsE '^[[:space:]]*[^#[:space:]]' requirements.txt; then
          requirement=(--requirement requirements.txt)
        else
          echo "::error file=requirements.txt::Say in requirements.txt where registry-site is installed from, and commit that to the main branch."
          exit 1
        fi
        python3 -m venv "$RUNNER_TEMP/registry-site"
        "$RUNNER_TEMP/registry-site/bin/pip" install --quiet "${requirement[@]}"
        echo "$RUNNER_TEMP/registry-site/bin" >> "$GITHUB_PATH"
