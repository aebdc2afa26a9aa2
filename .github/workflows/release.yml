name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A bundle needs the glibc that its Python was built with, so Linux is the oldest on offer.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-14, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Build and test a wheel for each Python
        run: pipx run 'cibuildwheel>=3.2,<4' --output-dir dist
      - name: Bundle the server
        run: |
          python -m pip install -r scripts/bundle/requirements.txt "$(echo dist/*-cp313-*.whl)[test]"
          python scripts/bundle/build.py
      - name: Test the bundle
        run: python -m pytest -q tests/packaging/test_bundle.py
      - name: Build the sdist
        if: matrix.os == 'ubuntu-22.04'
        run: python -m build --sdist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/*

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Attach the files to a draft
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
