name: SQL Server

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  live-suite:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      FILEMART_SQLSERVER_HOST: 127.0.0.1
      FILEMART_SQLSERVER_USER: sa
      # The container makes its own certificate.
      FILEMART_SQLSERVER_TRUST_CERTIFICATE: "true"
      DO_NOT_TRACK: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install
        run: |
          sudo apt-get update
          sudo apt-get install --yes libltdl7 libkrb5-3 libgssapi-krb5-2
          pip install --constraint constraints.txt --editable ".[sqlserver,test]"
      - name: Make up a password
        run: |
          password="Fm-$(openssl rand -hex 16)"
          echo "::add-mask::$password"
          echo "FILEMART_SQLSERVER_PASSWORD=$password" >> "$GITHUB_ENV"
      - run: docker compose up --wait
      - run: pytest -m sqlserver tests/python/engines
      - if: failure()
        run: docker compose logs
