name: Tools
description: Rust comes with the runner. This adds Node, Go and micromamba, and restores the caches.
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 20
    - uses: actions/setup-go@v5
      with:
        go-version-file: toolbox/go/pulumi/go.mod
        cache-dependency-path: toolbox/go/*/go.sum
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/agentcloud-pulumi
          ~/.cargo/registry
        key: ${{ runner.os }}-${{ github.job }}-${{ hashFiles('Cargo.lock', 'toolbox/**') }}
        restore-keys: ${{ runner.os }}-${{ github.job }}-
