name: Tools
description: Rust comes with the runner. This adds Node, Go and micromamba, and restores the caches.
runs:
  using: composite
  steps:
    # The suite would prefer it to the pinned one, and its version changes with the image.
    - name: Remove the runner's Pulumi
      shell: bash
      run: sudo rm -f /usr/local/bin/pulumi*
    - uses: actions/setup-node@v7
      with:
        node-version: 20 # The oldest that the package supports.
    - uses: actions/setup-go@v7
      with:
        go-version-file: packaging/toolbox/go/pulumi/go.mod
        cache-dependency-path: packaging/toolbox/go/*/go.sum
    - uses: mamba-org/setup-micromamba@v3
      with:
        init-shell: none
    - uses: actions/cache@v5
      with:
        path: |
          ~/.cache/agentcloud-pulumi
          ~/.cargo/registry
        key: ${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ hashFiles('Cargo.lock', 'packaging/toolbox/**') }}
        restore-keys: ${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-
