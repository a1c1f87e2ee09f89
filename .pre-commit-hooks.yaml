# Each hook checks the whole project in one process: changing or deleting one file can break
# another. `verbose` shows warnings even when the hook passes.
#
# `language: rust` would run `cargo install` without `--locked`. With `python`, maturin builds the
# same binary from Cargo.lock: see pyproject.toml.
- id: spec-lint
  name: spec-lint
  description: Lint playbooks, agents, skills, personas, adapters and gates. Builds itself with cargo.
  entry: spec-lint check --staged=auto
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: spec-lint-fix
  name: spec-lint --fix
  description: Apply safe fixes, then report what remains. Builds itself with cargo.
  entry: spec-lint check --fix
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: spec-lint-system
  name: spec-lint
  description: Lint with the spec-lint that is on PATH.
  entry: spec-lint check --staged=auto
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
