name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      DO_NOT_TRACK: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install
        run: pip install --constraint constraints.txt --editable ".[sftp,test]" asyncssh
      - name: The first hour, a purge, inboxes and a host project
        run: pytest tests/python/windows
      - name: The first commands, from a fresh install
        if: ${{ !cancelled() }}
        shell: pwsh
        env:
          PIP_CONSTRAINT: constraints.txt
        run: |
          New-Item -ItemType Directory ~/exports
          "order_id,total`n1,250.00" > ~/exports/orders_1.csv
          $page, $language = $IsWindows ? ('docs/windows.md', 'powershell') : ('README.md', 'sh')
          $block = [regex]::Match((Get-Content $page -Raw), "(?s)``````$language\n(.*?)``````")
          $commands = $block.Groups[1].Value
          $printed = $IsWindows ? (Invoke-Expression $commands) : (zsh -ec $commands)
          $printed
          if ("$printed" -notmatch '250\.00') { throw 'The query did not print the order.' }
