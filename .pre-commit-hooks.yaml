- id: twiceshy
  name: twiceshy
  description: Checks what is staged against your lessons and the team's.
  entry: twiceshy check --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: twiceshy-message
  name: twiceshy (commit message)
  description: Checks the commit message against your lessons and the team's.
  entry: twiceshy check --message-file
  language: python
  stages: [commit-msg]
