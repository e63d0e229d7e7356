name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # .ci/run installs Debian's packages, and the tests that act as a second account need root.
    container:
      image: node:20-bookworm
      # Tests kill processes, whose children somebody must reap.
      options: --init --shm-size=1g
    env:
      LINEAMENT_PUBLIC_DATA: /opt/public-data
    steps:
      - name: Fetch the public data
        shell: bash
        env:
          ARCHIVE_URL: ${{ vars.PUBLIC_DATA_URL }}
        run: |
          if [ -z "$ARCHIVE_URL" ]; then
            echo "::error::The conformance tests need the public data, which docs/development.md lists." \
              "Set the repository variable PUBLIC_DATA_URL to a .tar.gz that holds its data/ and datahub/."
            exit 1
          fi
          mkdir "$LINEAMENT_PUBLIC_DATA"
          curl --fail --silent --show-error --location "$ARCHIVE_URL" | tar -xz -C "$LINEAMENT_PUBLIC_DATA"

      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # One test installs the package by cloning the checkout.
          fetch-depth: 0

      - name: Own the checkout, so that git trusts it
        run: chown -R root:root .

      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - run: .ci/run
