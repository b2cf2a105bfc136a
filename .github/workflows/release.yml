# A tag such as v1.2.0 builds the archives and attaches them to a release of that name.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    # Only a Mac can sign Shunt.app. Go builds for the other systems from there.
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - name: Build the archives
        env:
          DEFAULT_RELAY: ${{ vars.DEFAULT_RELAY }}
        run: go run ./cmd/shunt-release --version "$GITHUB_REF_NAME" --default-relay "$DEFAULT_RELAY" --out dist
      - name: Attach them
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" dist/* --clobber
          else
            gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
          fi
